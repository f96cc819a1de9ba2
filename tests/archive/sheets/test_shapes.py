"""Sheets as people keep them. A slash with spaces round it stands for a line end."""

import pytest

ONE_GAME = "Mom 45 Dad 110, Mom -25 Dad 60, Mom 1040 Dad 5"
SAME_GAME = {
    "plain": "Mom,Dad / 45,110 / -25,60 / 1040,5",
    "paper": "Easter 1994;;; / ;;; / Hand;Wild;Mom;Dad / 1;;45;110 / ;;; / 2;;−25; 60 / 3;;1.040;5 / TOTAL;;1.060;175",
    "tabs": "Round\tMom\tDad / Round 1\t45 pts\t110 / Round 2\t(25)\t60 / Round 3\t1,040\t5.0",
    "spaces": "Our game / Mom Dad / 45 110 / 25- 60 / 1,040 5 / Total 1060 175",
    "lined up": "          Mom   Dad / Hand 1     45   110 / Hand 2    -25    60 "
    "/ Hand 3   1040     5 / Total    1060   175",
    "typed up": "Rummy night / Date: 24 Dec 1990 /  / Mom Dad / 1 45 110 / 2 -25 60 / 3 1040 5 "
    "/ --- --- / Total 1060 175",
    "markdown": "| # | Mom | Dad | / |---|---|---| / | 1 | 45 | 110 | / | 2 | -25 | 60 | / | 3 | 1040 | 5 |",
    "excel's hint": "sep=; / Mom;Dad / 45,00;100+10 / -25,00;60 / 1 040,00;5",
    "three decimals": "Mom,Dad / 45.000,110.000 / -25.000,60.000 / 1040.000,5.000",
    "numbered from 0": ",Mom,Dad / 0,45,110 / 1,-25,60 / 2,1040,5",
    "newest first": "Hand,Mom,Dad / 3,1040,5 / 2,-25,60 / 1,45,110",
    "summaries": "Hand,Mom,Dad / 1,45,110 / 2,-25,60 / 3,1040,5 / 4,, / Average,353.3,58.3 / Winner,Mom,",
    "totals of every column": "Date,Hand,Mom,Dad / 1990,1,45,110 / 1990,2,-25,60 / 1990,3,1040,5 / Total,6,1060,175",
    "totals with no label": "Mom,Dad / 45,110 / -25,60 / 1040,5 / 1060,175",
    "added up as it goes": "Mom,Dad / 45,110 / -25,60 / 20,170 / 1040,5 / 1060,175",
    "subtotals": ",Mom,Dad / ,45,110 / ,-25,60 / Total,20,170 / ,1040,5 / Total,1060,175",
    "headings on each page": "Hand,Mom,Dad / 1,45,110 / 2,-25,60 / Hand,Mom,Dad / 3,1040,5",
    "a total each": "Mom,Total,Dad,Total / 45,45,110,110 / -25,20,60,170 / 1040,1060,5,175",
    "named totals": "Mom score,Dad score,Mom's total,Dad's total / 45,110,45,110 / -25,60,20,170 / 1040,5,1060,175",
    "only totals": "Mom total,Dad total / 45,110 / 20,170 / 1060,175",
    "merged names": "Mom,,Dad, / 45,45,110,110 / -25,20,60,170 / 1040,1060,5,175",
    "two rows of headings": ",Mom,,Dad, / Hand,Score,Total,Score,Total / 1,45,45,110,110 / 2,-25,20,60,170 "
    "/ 3,1040,1060,5,175",
    "a row's sum": "Mom,Dad,Total / 45,110,155 / -25,60,35 / 1040,5,1045",
    "seats": "Player 1,Score 1,Player 2,Score 2 / Mom,45,Dad,110 / Dad,60,Mom,-25 / Mom,1040,Dad,5",
    "sideways": "Player,Hand 1,Hand 2,Hand 3,Total / Mom,45,-25,1040,1060 / Dad,110,60,5,175",
    "sideways and bare": "Mom,45,-25,1040 / Dad,110,60,5",
    "a row each": "Hand,Name,Points / 1,Mom,45 / ,Dad,110 / 2,mom,-25 / ,Dad,60 / 3,Dad,5 / ,Mom,1040",
    "a row each, unnumbered": "Player,Score / Mom,45 / Dad,110 / Mom,-25 / Dad,60 / Mom,1040 / Dad,5",
    "a row each, by player": "Player,Total / Mom,45 / Mom,20 / Mom,1060 / Dad,110 / Dad,170 / Dad,175",
}
TWO_GAMES = {
    "game": "Game,Mom,Dad / 1,5,10 / 1,15,0 / 2,20,25",
    "game, written once": "Game,Mom,Dad / 1,5,10 / ,15,0 / 2,20,25",
    "games mixed up": "Game,Hand,Mom,Dad / 1,2,15,0 / 2,1,20,25 / 1,1,5,10",
    "past midnight": "Date,Game,Hand,Mom,Dad / 1990-01-01,1,1,5,10 / 1990-01-02,1,2,15,0 / 1990-01-02,2,1,20,25",
    "each night's game 1": "Date,Game,Mom,Dad / 1990-01-01,1,5,10 / 1990-01-01,1,15,0 / 1990-01-02,1,20,25",
    "dates": 'Tag,Mom,Dad / 23.4.20,5,10 / """",15,0 / 1.5.20,20,25',
    "year, month, day": "Year,Month,Day,Mom,Dad / 1990,3,4,5,10 / 1990,3,4,15,0 / 1990,3,5,20,25",
    "numbers start again": "Hand,Mom,Dad / 1,5,10 / 2,15,0 / 1,20,25",
    "totals between": ",Mom,Dad / ,5,10 / ,15,0 / Total,20,10 / ,20,25 / Total,20,25 / Grand total,40,35",
    "captions": "Mom,Dad / Game 1, / 5,10 / 15,0 / Game 2, / 20,25",
    "dates between": "Mom,Dad / 24 Dec 1990, / 5,10 / 15,0 / 25 Dec 1990, / 20,25",
    "typed up": "Mom Dad / Game 1 / 5 10 / 15 0 / 25 Dec 1990 / 20 25",
    "stacked": "Easter / Mom,Dad / 5,10 / 15,0 /  / Whitsun / Mom,Dad / 20,25",
    "a row each": "\ufeffgame_id,hand_id,player,total_score / 1,1,Mom,5 / 1,2,Mom,20 / 1,1,Dad,10 / 1,2,Dad,10 "
    "/ 2,1,Mom,20 / 2,1,Dad,25",
}


def sheet(text):
    return text.replace(" / ", "\r\n").encode()


@pytest.mark.parametrize("shape", SAME_GAME)
def test_one_game_however_it_is_laid_out(imported, shape):
    assert imported(sheet(SAME_GAME[shape])) == ONE_GAME


@pytest.mark.parametrize("shape", TWO_GAMES)
def test_where_a_new_game_starts(imported, shape):
    assert imported(sheet(TWO_GAMES[shape])) == "Mom 5 Dad 10, Mom 15 Dad 0 | Mom 20 Dad 25"


@pytest.mark.parametrize(
    ("text", "options", "scores"),
    [
        (" 4.5e+01 1.1e+02 /  2.0e+01 2.15e+02", "--players A,B --totals", "A 45 B 110, A -25 B 105"),
        ("1990-01-01,1,5,10 / 1990-01-01,2,15,0", "--players A,B", "A 5 B 10, A 15 B 0"),
        ("A,B,C / 5,10, / -,15,20 / 0,?,5", "", "A 5 B 10, B 15 C 20, A 0 B None C 5"),
        ("A,B,C / 5,10,5 / ,15,20 / 30,15,20", "--totals", "A 5 B 10 C 5, B 5 C 15, A 25 B 0 C 0"),
        ("Aunt May  Al    Bo / 5         10 /           15    20", "", "Aunt May 5 Al 10, Al 15 Bo 20"),
        ("A,B / 5, / ,10", "--blank zero", "A 5 B 0, A 0 B 10"),
        ("A,B / 5, / 5,10", "--blank unknown", "A 5 B None, A 5 B 10"),
        ("A,B,Cups / 5,10,2 / 0,5,3", "--players B,A", "B 10 A 5, B 5 A 0"),
        ("A,B / 5,10 / oops,5 / 0,5", "--skip-rows 3", "A 5 B 10, A 0 B 5"),
        ("A,B / 5,10 /  / 0,5", "--split empty-rows", "A 5 B 10 | A 0 B 5"),
        ("A,B / 505,10 /  / 0,5", "", "A 505 B 10 | A 0 B 5"),
        ("A,B / 300,10 / 505,50 / 20,5", "--totals", "A 300 B 10, A 205 B 40 | A 20 B 5"),
        ("Table,A,B / 7,5,10 / 7,0,5 / 3,0,0", "--split Table", "A 5 B 10, A 0 B 5 | A 0 B 0"),
        ("Date,A,B / 1990,50,60 / 1991,70,90", "--totals --split none", "A 50 B 60, A 20 B 30"),
        ("A,B / 5,10 /  / C,A / 0,5", "", "A 5 B 10 | C 0 A 5"),
        ("0 0 / 5 10 / 5 30", "--players A,B --totals", "A 5 B 10, A 0 B 20"),
        ("Hand,A,B / 7,305,205 / 8,310,240", "--totals", "A None B None, A 5 B 35"),
        ("Player,Score / Max,5 / Min,10", "", "Max 5 Min 10"),
        ("Player #1,Player #2 / 5,10", "", "Player 1 5 Player 2 10"),
        ("Hand,A,B,Note / 1,5,10,final / 2,0,5,total", "", "A 5 B 10, A 0 B 5"),
        (
            "Id,Date,Session,Shuffle,A,B,C,End / 1,28/4/20,1,S,5,10,,C / 2,,2,,0,5,5, / 3,2/4/20,3,,5,5,, "
            "/ ,2/4/20,,,0,0,, / ,3/4/20,,,,10,10,",
            "",
            "A 5 B 10 | A 0 B 5 C 5 | A 5 B 5, A 0 B 0 | B 10 C 10",
        ),
    ],
)
def test_other_shapes(imported, text, options, scores):
    assert imported(sheet(text), *options.split()) == scores


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(imported, encoding):
    assert imported("Zoë\tDad\n5\t10".encode(encoding)) == "Zoë 5 Dad 10"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,A,B / 3/4/1990,5,10", "Add --day-first if it is 3 April, or --month-first if it is March 4"),
        ("Date,A,B / 23/4/90,5,10 / 4/24/90,5,5", "row 2 has the day first"),
        ("Date,A,B / 31/2/1990,5,10", "row 2: cannot read '31/2/1990' as a date"),
        ("5,10 / 0,5", "Add --players Mom,Dad"),
        ("A,B,Cups / 5,10,2 / 0,5,3", "Add --players A,B"),
        ("A,B,Both / 5,10,15 / 0,5,5 / 5,5,10", "the sums of the others"),
        ("A,B / 50,60 / 120,90 / 300,200 / 510,260", "Add --totals"),
        ("A,B / 5, / ,10", "Add --blank zero"),
        ("Date,A total,B total / 1990,50,60 / 1991,70,90", "Add --split date"),
        ("A,B / 5,10 / 4o,5 / 0,5", "row 3: cannot read '4o' as a whole number for A"),
        ("A,B / 5,10 / 4.5,5", "--skip-rows 3"),
        ("A,B / 5,10 / #REF!,#REF! / 0,5", "cannot read '#REF!'"),
        ("A,B,Note / 5,10, / 1,040,5,", "if 1,040 is one figure"),
        ("A B C / 5 10 15 / 5 10", "row 3 has 2 cells where others have 3"),
        ('A,B,Note / 5,10,"oh / 0,5, / 5,5,', "row 2 opens a quotation mark"),
        ("Hand,A,B / 1,5,10 / 2,0,5 / Altogether,5,20", "cannot read 'Altogether' as the number of a hand"),
        ("Hand,A,B / 1,50,20 / 2,5,5 / ,55,30", "row 4 has no number, and is not the sum"),
        ("A B / 7 45 30 / 9 10 20", "give each column a heading"),
        ("A,B,,C,D / 5,10,,20,25", "tables side by side"),
        ("A,B,A / 5,10,20", "two columns are headed 'A'"),
        ("Game,Hand,Player,Score / 1,1,A,5 / 1,1,B,5 / 1,1,A,10", "row 4 gives A a second score"),
        ("Player,Score / A,5 / ,10", "row 3 has a figure with no player's name"),
        ("Photo,Dad / 5,10", "it is a word of the notation"),
        ("A,B,C,D,E,F,G / 5,5,5,5,5,5,5", "seats at most 6"),
        ("Rules,A,B / hillbilly,5,10", "is a game of hillbilly, not dirty-dora"),
        ("Mom,Dad", "no scores"),
        ("75²30", "cannot find the scores"),
        ("", "empty"),
    ],
)
def test_what_is_not_clear_is_refused_with_the_remedy(run_import, home, text, message):
    result = run_import(sheet(text))
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (home / "games").exists()
