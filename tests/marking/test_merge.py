import contextlib
import itertools
from dataclasses import replace

import pytest

from autograde.gradebook.marks import Given
from autograde.marking.merge import Held, merged
from autograde.marking.sheet import Refused

UNMARKED, AUTOMATIC = Held(waits=True), Held()


def paged(marker, points, comment="", revision=1, answer="v1-a"):
    return Given(marker, points, comment, answer=answer, revision=revision)


def one_by_one(held, *rows):
    for row in rows:
        with contextlib.suppress(Refused):
            held = merged(held, [row])
    return held


def test_a_markers_latest_word_counts_in_any_order_and_any_number_of_times():
    rows = [paged("a", 1, "First."), paged("a", 3, "Second.", 2), paged("a", 2, "", 5)]
    for order in itertools.permutations([*rows, *rows[1:]]):
        for held in (one_by_one(UNMARKED, *order), merged(UNMARKED, order)):
            assert (held.mark, held.comment, held.waits) == (2, "", False)


def test_an_edited_sheet_corrects_its_own_mark_and_can_go_back():
    held = UNMARKED
    for points, comment in ((2, "Good."), (3, "Better."), (2, "Good.")):
        held = merged(held, [Given("a.csv", points, comment)])
        assert (held.mark, held.comment) == (points, comment)


@pytest.mark.parametrize("edited", [paged("a", 3, "Thin."), paged("a", 2, "Fair.")])
def test_an_edit_of_a_pages_row_is_not_undone_by_the_row_as_it_was_saved(edited):
    saved = paged("a", 2, "Thin.")
    for held in (merged(UNMARKED, [edited]), merged(merged(UNMARKED, [saved]), [edited], True)):
        assert (held.mark, held.comment) == (edited.points, edited.comment)
        with pytest.raises(Refused, match="has been edited"):
            merged(held, [saved])
        assert merged(held, [edited]) == held


@pytest.mark.parametrize("other", ["a.csv", "b.csv"])
def test_rows_that_disagree_are_refused_even_with_replace(other):
    for overrule in (False, True):
        with pytest.raises(Refused, match=f"a.csv gives 1, {other} gives 2"):
            merged(UNMARKED, [Given(other, 2), Given("a.csv", 1)], overrule)


@pytest.mark.parametrize(
    ("held", "whose"),
    [(Held(1, comment="Thin."), "formgrader"), (merged(UNMARKED, [paged("a", 1, "Thin.")]), "a")],
)
def test_anothers_mark_gives_way_only_to_replace(held, whose):
    with pytest.raises(Refused, match=f"b gives 2, and the gradebook has 1 from {whose};"):
        merged(held, [paged("b", 2)])
    assert merged(held, [Given("b", 2)], overrule=True).comment == "Thin."
    after = merged(held, [Given("b", 2, "Fair.")], overrule=True)
    assert (after.mark, after.comment) == (2, "Fair.")
    assert one_by_one(after, paged("a", 1, "Thin.")) == after


def test_markers_who_agree_keep_both_comments_and_neither_can_change_the_mark_alone():
    held = one_by_one(UNMARKED, paged("a", 2, "One."), paged("b", 2, "Two."))
    assert held.comment == "One.\n\nTwo."
    with pytest.raises(Refused, match="has 2 from b"):
        merged(held, [paged("a", 3, "One.", 2)])
    assert merged(held, [paged("a", 2, "Three.", 2)]).comment == "Two.\n\nThree."


def test_a_file_taken_again_does_not_undo_what_was_changed_in_formgrader():
    row = paged("a", 2, "One.")
    held = merged(UNMARKED, [row])
    with pytest.raises(Refused, match="since been changed to 3"):
        merged(replace(held, mark=3), [row])
    assert merged(replace(held, comment="Reworded."), [row]).comment == "Reworded."


def test_a_comment_alone_leaves_the_points_as_they_are():
    held = merged(UNMARKED, [Given("a.csv", None, "See me.")])
    assert (held.mark, held.waits, held.comment) == (None, True, "See me.")
    held = one_by_one(held, Given("a.csv", 2), Given("a.csv", None, "Seen."), Given("a.csv", 3))
    assert (held.mark, held.comment) == (3, "Seen.")


def test_clearing_an_override_takes_its_comment_too_and_is_not_undone_by_the_old_file():
    override = Given("appeals.csv", 2, "Upheld.")
    held = one_by_one(AUTOMATIC, override, Given("undo.csv", clears=True), override)
    assert (held.mark, held.comment) == (None, "")


def test_a_mark_under_review_is_settled_by_a_new_mark_and_not_by_the_old_sheet():
    row = Given("a.csv", 2, "On the old answer.")
    review = replace(merged(UNMARKED, [row]), waits=True)
    for old in (row, replace(row, marker="copy.csv")):
        with pytest.raises(Refused, match="has changed since"):
            merged(review, [old])
    after = merged(review, [paged("b", 2, answer="v1-new")])
    assert (after.mark, after.waits, after.comment) == (2, False, "")
    assert merged(review, [Given("a.csv", 1)]).mark == 1
    assert not merged(review, [row], overrule=True).waits


def test_a_mark_on_an_earlier_answer_is_no_second_opinion():
    review = replace(merged(UNMARKED, [paged("a", 2)]), waits=True)
    rows = paged("b", 2, answer="v1-new"), paged("b", 3, revision=2, answer="v1-new")
    assert one_by_one(review, *rows).mark == 3


def test_marks_that_were_deleted_with_their_submission_can_be_taken_again():
    row = paged("a", 2, "One.")
    held = merged(UNMARKED, [row])
    assert merged(replace(UNMARKED, given=held.given), [row]) == held
