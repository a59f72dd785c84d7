#!/bin/sh
# Every stage in turn on the synthetic sample, then a whip count. To use your own data, copy
# examples/sample, replace its rows, and pass the folder:   sh examples/chain.sh my-legislature
set -eu
sources=${1:-$(dirname "$0")/sample}

rollcall ingest "$sources"
rollcall influence --n 60 --k 3
rollcall embed-bills
rollcall similarity
rollcall train --encoder learned # without this option, a sentence encoder is downloaded
rollcall rank
rollcall ratio
rollcall evaluate
rollcall status
rollcall predict --title "To expand public funding for crop insurance"
