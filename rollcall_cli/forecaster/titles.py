"""What a bill's title and signers say before it has moved. Bills that never had a vote teach most of it."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse, special

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION, group_counts
from rollcall_cli.data.view import View, positions, yea_shares
from rollcall_cli.forecaster.evidence import Features
from rollcall_cli.forecaster.learners import logit
from rollcall_cli.forecaster.support import recency
from rollcall_cli.forecaster.wording import terms_of

_WORDS = 40  # of a title
_FEWEST = 20  # bills of each outcome that a model needs
_RAREST = 4  # titles that a word must be in


@dataclass(frozen=True)
class Bills:
    titles: pl.Series
    sponsors: np.ndarray  # each one's side, or -1
    signers: np.ndarray  # by bill and side, the share of the side that has signed

    @classmethod
    def introduced(cls, view: View) -> "Bills":
        signed, size = (
            view.signatures.join(view.bills.select("bill_id"), on="bill_id", maintain_order="left"),
            view.bills.height,
        )
        row = np.searchsorted(view.days, signed["date"].cast(pl.Int32).to_numpy()).clip(max=view.n_train - 1)
        side, bill = (
            view.side[row, view.columns(signed["member_id"])],
            positions(signed["bill_id"], view.bills["bill_id"]),
        )
        sponsors, first = np.full(size, -1), signed["sponsor"].to_numpy()
        sponsors[bill[first]] = side[first]
        seats = np.maximum(group_counts(view.side, 2), 1)[row]
        signers = [np.bincount(bill, (side == of) / seats[:, of], size) for of in (GOVERNING, OPPOSITION)]
        return cls(view.bills["title"], sponsors, np.column_stack(signers))

    @classmethod
    def voted_on(cls, view: View, rows: np.ndarray) -> "Bills":
        agenda, sides = view.agenda[rows], view.side[rows]
        signed = view.cosponsored[rows] | (view.sponsor[rows, None] == np.arange(view.members.height))
        signers = group_counts(sides, 2, signed) / np.maximum(group_counts(sides, 2), 1)
        titles = agenda.select(pl.coalesce("title", "summary", "subject")).to_series()
        sponsor, seated = view.sponsor[rows], view.side_of(view.sponsor)[rows]
        # A bill outlives its sponsor's seat.
        sides = np.where((seated < 0) & (sponsor >= 0), view.usual_party[sponsor] != view.governing[rows], seated)
        return cls(titles, sides, signers)

    def words(self, model: Features) -> sparse.csr_matrix:
        terms = pl.Series(model["terms"].tobytes().decode().splitlines(), dtype=pl.String)
        found = terms_of(self.titles.fill_null(""), _WORDS, pairs=False).sort("row", "term")
        column = positions(found["term"], terms)
        row, column = found["row"].to_numpy()[column >= 0], column[column >= 0]
        weight = model["rarity"][column]
        weight = weight / np.sqrt(np.bincount(row, weight**2, 1))[row]
        return sparse.csr_matrix((weight, (row, column)), (len(self.titles), len(terms)))

    def for_acceptance(self, model: Features, *, drafts: bool) -> sparse.csr_matrix:
        """Nobody has been asked to sign a draft yet, so its want of cosponsors says nothing."""
        backing = np.column_stack([np.log1p(200 * self.signers), self.signers]) * (not drafts)
        both = sparse.hstack([self.words(model), backing, np.ones((len(backing), 1))], format="csr")
        return sparse.hstack([both, both.multiply((self.sponsors == OPPOSITION)[:, None])], format="csr")

    def for_division(self, model: Features) -> sparse.csr_matrix:
        words = self.words(model)
        facts = [words @ model["partisan"], self.sponsors == OPPOSITION, np.log1p(200 * self.signers)]
        return sparse.hstack([words, np.column_stack(facts)], format="csr")


def has_moved(view: View) -> np.ndarray:
    """By roll call, whether a committee, the leaders or an earlier vote had already dealt with its bill."""
    signs = ("reported", "discharged", "rule", "suspension_moved", "debated", "senate_consent", "conference")
    acted = pl.any_horizontal(
        *(pl.col(f"did_{sign}") > 0 for sign in signs), pl.col("^(in_committee|other_chamber)_.*$").is_not_null()
    )
    first_vote = np.full(view.measure.max() + 1, np.inf)
    np.minimum.at(first_vote, view.measure[: view.n_train], view.days[: view.n_train])
    return view.agenda.select(acted.fill_null(False)).to_series().to_numpy() | (first_vote[view.measure] < view.days)


def fit_titles(view: View) -> Features:
    """Fit a bill's chance of reaching the floor, and of the opposition's being against it there."""
    from sklearn.linear_model import Ridge

    counts = (
        terms_of(view.bills["title"], _WORDS, pairs=False)
        .group_by("term")
        .len()
        .filter(pl.col("len") >= _RAREST)
        .sort("term")
    )
    bills = Bills.introduced(view)
    ours = bills.sponsors >= 0
    if ours.sum() < 2 * _FEWEST or counts.is_empty() or not view.has_majority:
        return {}
    model = {
        "terms": np.frombuffer("\n".join(counts["term"]).encode(), np.uint8),
        "rarity": np.log(1 + view.bills.height / counts["len"].to_numpy()),
    }
    reached = view.bills["taken_up"].is_not_null().to_numpy()[ours]
    for name in ("bill", "draft"):
        design = bills.for_acceptance(model, drafts=name == "draft")[ours]
        if (weights := _logistic(design, reached, None)) is not None:
            # Most acceptable bills never get their turn. The mean chance of those that did estimates how many do.
            model |= {f"{name}_reaches": weights, f"{name}_turn": np.array(_chances(design[reached], weights).mean())}

    # A word is partisan if bills with it are signed by many of the majority, or of either side, and few of the other.
    signed = np.log1p(bills.signers[ours] * group_counts(view.side[-1:], 2))
    one_sided = np.column_stack([signed[:, GOVERNING], signed.max(axis=1)]) - 2 * signed.min(axis=1, keepdims=True)
    words = bills.words(model)[ours]
    partisan = Ridge(3, solver="lsqr").fit(words, one_sided).coef_.T
    model["partisan"] = 0.3 * partisan / ((words @ partisan).std(axis=0) + 1e-6)

    on_bill = pl.col("motion").is_in(["passage", "suspension"]) & pl.col("has_record")
    rows = view.agenda.with_row_index("row").filter(on_bill).unique("bill_id", keep="first")["row"].sort().to_numpy()
    if len(rows):
        opposed = yea_shares(view.choices[rows], view.side[rows], 2)[:, OPPOSITION] < 0.5
        weights = _logistic(Bills.voted_on(view, rows).for_division(model), opposed, recency(view.days[rows]))
        model |= {} if weights is None else {"division": weights, "usually_opposed": np.array(opposed.mean())}
        model["usually_moved"] = np.array(has_moved(view)[rows].mean())
    return model


def chance_accepted(model: Features, bill: Bills, *, draft: bool) -> float | None:
    """The chance that the leaders do not mind a bill: higher if its like reach the floor, and divide nobody."""
    name = "draft" if draft else "bill"
    if f"{name}_reaches" not in model:
        return None
    reaches = _chances(bill.for_acceptance(model, drafts=draft), model[f"{name}_reaches"])[0]
    odds = logit(reaches / model[f"{name}_turn"])
    as_majoritys = replace(bill, sponsors=np.array([GOVERNING]), signers=bill.signers[:, ::-1])
    if bill.sponsors[0] == OPPOSITION and (opposed := chance_opposed(model, as_majoritys)):
        odds += logit(model["usually_opposed"]) - logit(np.array(opposed))
    return float(special.expit(odds))


def chance_opposed(model: Features, bill: Bills) -> float | None:
    return float(_chances(bill.for_division(model), model["division"])[0]) if "division" in model else None


def _logistic(design: sparse.csr_matrix, answer: np.ndarray, weights: np.ndarray | None) -> np.ndarray | None:
    from sklearn.linear_model import LogisticRegression

    if min(answer.sum(), (~answer).sum()) < _FEWEST:
        return None
    fitted = LogisticRegression(solver="liblinear", C=3, intercept_scaling=3, random_state=0).fit(
        design, answer, weights
    )
    return np.append(fitted.coef_[0], fitted.intercept_)


def _chances(design: sparse.csr_matrix, weights: np.ndarray) -> np.ndarray:
    return special.expit(design @ weights[:-1] + weights[-1])
