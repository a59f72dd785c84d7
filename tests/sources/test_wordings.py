"""The states' ways of wording a motion. Names and numbers are invented, and the readings are model-labelled."""

import pytest

from rollcall_cli.data.vocabulary import MOTIONS
from rollcall_cli.sources.conventions.motions import typed_motion
from rollcall_cli.sources.conventions.wordings import committee_step_of, step_of

# Between bars, under their reading.
WORDINGS = {
    "passage": """
        Ought to Pass w/Amendment | OTP-A | Acc Maj Otp As Amended Rep RC #4 | Otp-am By Ca "a" | Enactment - Emer |
        Accept Minority Ought To Pass Report | Passage To Be Engrossed As Amended | Passage Of Emergency Measure |
        Alder motion to Read a Third Time and Pass as Amended - Roll Call 8 | Passed Second House |
        Passage By Substitute: House Vote #4 | Local Consent Calendar | Local Calendar : House Vote #7 |
        Adoption Of Constitutional Amendment | Third Reading in Senate |
        FLOOR VOTE: REGULAR CALENDAR AS AMENDED PASSAGE ON THIRD CONSIDERATION | Read 3rd time RV#31 |
        Adopted as amended RV#12 | Passed to engrossment | House: Third Reading RCS#9 |
        AB 4 Alder Assembly Third Reading | Special Consent SB4 Birch | Do pass and be re-referred to Rules |
        House Floor: HB 4 PN 17, FINAL PASSAGE | Senate Floor: PN19 A0218, Final Passage |
        Final Passage - Reconsideration | Reconsideration - Final Passage | Third Reading - On Reconsideration |
        House: Second Reading Final Passage Special Order of Business |
        Third Reading - Final Passage Effective Date(s) | House: HBs FOR THIRD READING HCS HB 4, E.C. |
        House: HBs FOR PERFECTION HB 4 | Third Readings Passed with Amendments |
        Senate: Third Reading W/scs1 sfa1 RSN# 35 | (S) 3rd Reading Concurred | (H) 2nd Reading Concurred as Amended |
        (H) 3rd Reading Failed | (H) Resolution Adopted | Senate: Read a third time and concurred in |
        Senate: To Adopt The Resolution | House: Adopt Concurrent Resolution | Assembly Floor Vote - Final Passage |
        Shall the bill pass? | Senate Emergency Final Action - Passed as amended - Yea: 39 Nay: 1 |
        House - Bill Passed (Vote) | House Vote on HB 4 FINAL PASSAGE (#12) |
        3rd Reading & Final Passage as Amended by the Senate | House/ passed 3rd reading |
        Passed Senate with substitute (38-Y 0-N) | VOTE: Block Vote Passage (99-Y 0-N) |
        Advanced to Enrollment and Review Initial | Passed on Final Reading with Emergency Clause 44-0-5 |
        Third Reading | Passed, with title amendment | Passed House (Roll No. 4) | CSHB 4 Passed the Senate |
        Report of Committee on Finance: Favorable | Reported from Finance with amendment (15-Y 0-N) |
        Joint Favorable Substitute | Rec. for pass. if am., ref. to Finance | Committee report, adopted |
        (S) Judiciary--Be Concurred In | Assembly Codes Committee: Favorable refer to committee Rules | Repassed |
        Be adopted | Advanced to Enrollment and Review for Engrossment | Final Consideration |
        Final Action - Substitute passed as amended | Senate/ passed 2nd & 3rd readings/ suspension |
        House: Senate Amendments Repass | House: RESOLUTIONS Res | Senate Finance Committee Action (DPA/SE ON RECON)
    """,
    "amendment": """
        Adopt Floor Amendment 2024-01h | Committee Amendment | House Roll Call Vote 22 AS AMENDED HOUSE AMD E |
        Adoption Of Amendment #1 By The Senator From The 3rd | Amended RV#4 | Adopt Hah-9 To Cah-5 | Adopt Cah-1 |
        FLOOR VOTE: MOTION TO ADOPT AMENDMENT # 2 BY ALDER PASSAGE ON THIRD CONSIDERATION |
        House Floor: HB 4 PN 17, 2025 A136 | Senate: Adopt Substitute | House: Adopt HFA 1 RCS# 4 |
        House: Adopt HCS 1 RCS# 4 | A1 Alder Second Reading | House - Amendment #1 (Alder) failed |
        (H) 2nd Reading Motion to Amend Carried | Alder AM12 lost | Second Reading Amendment No. 1 to Amendment No. 2 |
        Floor Amendment 2734/1 (Delegate Alder) Rejected | Amendment S-3001 | Alder substitution 4XD-1 |
        Amendment by Alder was rejected Yea: 9 Nay: 30 | Shall the bill be amended as offered by Rep. Alder? |
        Strike all after the enacting clause | Senate: Committee of the Whole Cow * (.004)
    """,
    "table": """
        ITL | Inexpedient to Legislate | Acc Maj Ontp Rep | Interim Study | Laid on Table | Indef Pp Bill & Papers |
        Indef Pp Hbh-3 To Cah-1 | Amendment 3 Motion 1 To Table | Second Reading Motion 1 To Table | Amendment tabled |
        M3 To Lay On The Table | Motion to postpone indefinitely, failed | (H) 2nd Reading Indefinitely Postponed |
        Deferred to the 41st legislative day | Passed by indefinitely in Finance | Strike Enacting Clause |
        Do Not Pass | Recommends laying on the table | Senate: To Continue The Bill | Sustain the Governor's Veto |
        Committee recommends measure be held for further study | Postpone House Bill 4 indefinitely |
        Shall the bill be rejected? | Subcommittee recommends striking from docket | Kill | Motion to not pass |
        Shall not pass | Retain in Committee | Motion to deny
    """,
    "concur": """
        Concur | Alder Concur In and Adopt - Roll Call 11 | Agree To Senate Substitute: House Vote #3 |
        Recede And Concur | Agree To Sam To Hsub | Concurrence in House | House concurs in Senate amendment(s) |
        M11 Concur Sen. Amd. 1 | Second Reading Motion 9 To Concur | (H) 3rd Reading Passed as Amended by Senate |
        House - Concurrence defeated | House - Rules Suspended. House concurred with Senate amendments |
        Senate substitute agreed to by House (90-Y 5-N) | Senate amendments rejected by House (2-Y 95-N) |
        3rd Reading Governor's Proposed Amendments Adopted | Accept Amendatory Veto |
        Governor's recommendation adopted | Agree Sen Sub: House Vote #3
    """,
    "conference-report": """
        Adopt CCR | Adopt Conference Comm. Report | Concur In and Adopt Conf Rpt | C RPT Adoption | CofC Report |
        Conference Rpt Third Reading | Rules Suspended. Conference Committee Report 2 | Adopt Free Conference Report |
        Repassage, as amended by Conference | Senate adopted CC report and repassed bill
    """,
    "veto-override": """
        Veto Override (2/3) | Reconsideration - Veto | Overridden | VETO MESSAGE - Roll Call Required |
        Veto sustained | Passed notwithstanding the objections of the Governor
    """,
    "recommit": "Rereferred | M8 Re-Refer Appropriations | Motion To Withdraw And Commit | Commit RC #4 | Be committed",
    "proceed": """
        Remove from Table | Taken from the table | (H) Taken from Committee; Placed on 2nd Reading |
        Discharge petition | HBIR: Passed by House of Origin | Motion to Adopt BIR | Bill withdrawn from committee |
        Overturn ITL | Motion to untable
    """,
    "previous-question": "Second Reading M4 Previous Question | Veto Override M4 Previous Question",
    "procedural": """
        Rules Suspension | Special Order | Limit Debate | Nonconcur | M11 Not Concur | Req CofC | Insist RC #3 |
        Accede | Motion to Reconsider bill on final passage | Concurrence Reconsider |
        Reconsidered Previous Action; Placed on 2nd Reading | Three day rule suspended |
        Motion Rules Suspend to Refer Rejected | Petition to Cease Debate | Motion To Engross |
        House: Third Reading Effective Date | Senate: Emergency Clause | Appeal the ruling of the chair |
        Add Cosponsor | Constitutional reading dispensed (40-Y 0-N) | Rescind previous action | Immediately Transmit |
        Motion 12/Divide | Carry Over to the Call of the Chair | House: Waive Rule 5.15 |
        Effective from passage (Roll No. 4) | House refuses to concur | Motion to pass over | Passed on file |
        Pass and retain | Held on third reading | Motion to remove from consent calendar | Call of the House |
        Removed from third reading calendar | Motion to return to second reading | Reject Conference Report |
        Senate Amendments Not Cncr | Third Reading Perm | House Rules Committee Action (C&P) | House: Appeal Ruling
    """,
    "other": "House Roll Call Vote | RV#12 | Motion in House | Accept Report RC #4 | Motion Failed | Motion Carried",
}


@pytest.mark.parametrize("motion", WORDINGS)
def test_wordings_are_read_as(motion):
    assert motion in MOTIONS
    readings = {wording.strip(): step_of(wording).motion for wording in WORDINGS[motion].split("|")}
    assert {wording: read for wording, read in readings.items() if read != motion} == {}


@pytest.mark.parametrize(
    "outcomes",
    [
        "Passed | Failed | Defeated | Adopted RV#1 | Failed of adoption RV#2 | Failed to pass",
        "3rd Reading Passed | 3rd Reading Failed | (S) 3rd Reading Concurred | (S) 3rd Reading Not Concurred",
        "2nd Reading Concurred | (H) 2nd Reading Concur Motion Failed | 2nd Reading Pass Motion Failed",
        "3rd Reading Passed as Amended by House | 3rd Reading Not Passed as Amended by House",
        "Read third time and passed House | Read third time and defeated by House",
        "Passed Senate (21-Y 19-N) | Defeated by Senate (19-Y 21-N) | Failed to pass in Senate",
        "Passed Second House | Lost in Second House",
        "House substitute agreed to by Senate | House substitute rejected by Senate",
        "Reported from Finance (9-Y 6-N) | Failed to report (defeated) in Finance (6-Y 9-N)",
        "Advanced to Enrollment and Review Initial | Failed to advance to Enrollment and Review Initial",
        "Amendment adopted | Amendment rejected | Amendment fails of adoption",
        "House Commerce Committee Action (DP) | House Commerce Committee Action (FAILED)",
        "Overridden | Veto sustained | Veto override failed",
        "Laid on Table | Motion to table failed",
    ],
)
def test_a_reading_does_not_tell_the_outcome(outcomes):
    assert len({step_of(wording) for wording in outcomes.split("|")}) == 1


@pytest.mark.parametrize(
    ("wording", "motion"),
    [
        ("Ought to Pass w/Amendment", "passage"),
        ("Do pass and re-refer to Finance", "passage"),
        ("Remove from Table", "proceed"),
        ("Motion: Inexpedient", "table"),
        ("Adopt ITL", "table"),
        ("Motion to Kill", "table"),
        ("Sustain Veto", "table"),
        ("Do Not Concur", "procedural"),
        ("Adopt CofC Report", "conference-report"),
        ("Motion to Instruct Conferees", "instruct"),
        ("Motion to recommit the conference report", "recommit"),
        ("On Motion to Table the Motion to Reconsider", "table"),
        ("Motion to dance", "other"),
        ("Refuse to Adopt Conference Report", "procedural"),
        ("Motion to Reject Committee Report", "procedural"),
        ("Refuse to recede", "procedural"),
        ("That the bill not be read a second time", "table"),
        ("Motion to not adopt", "table"),
        ("Send back to committee", "recommit"),
    ],
)
def test_a_users_table_may_use_the_words_of_a_state_or_of_congress(wording, motion):
    assert typed_motion(wording) == motion


def test_a_motion_about_something_else_is_not_against_the_bill():
    assert step_of("Final passage: water table protection").motion == "passage"
    assert step_of("Motion to Kill Amendment").yea == "sets the amendment aside"
    assert step_of("Lay upon the table the motion to take from the table").motion == "procedural"


@pytest.mark.parametrize(
    ("wording", "motion"),
    [
        ("Finance: Refer House Bill 4, as amended, to the Committee of the Whole.", "passage"),
        ("Refer Senate Bill 4 to the Committee on Appropriations", "passage"),
        ("Reported With Recommendation For Referral To Committee On Judiciary", "passage"),
        ("Postpone House Bill 4 indefinitely using a reversal of the previous roll call.", "table"),
        ("Refer to interim study", "table"),
        ("Reported unfavorably", "table"),
        ("Adopt amendment L.004 to the committee report", "amendment"),
        ("Adopt the first report of the first conference committee", "conference-report"),
    ],
)
def test_a_committee_that_sends_a_bill_onward_is_for_it(wording, motion):
    assert committee_step_of(wording).motion == motion
