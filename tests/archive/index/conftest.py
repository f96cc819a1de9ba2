import pytest


@pytest.fixture
def family(write):
    write("rummy.toml", '[people]\nGran = ["Ruth", "Mom (until 1995)"]\nDad = []\n')
    write(
        "eve.rummy",
        """
        Title: Christmas Eve
        Date: 1990-12-24
        Place: The farmhouse
        Rules: hillbilly
        Players: Mom, Dad
        Hand 1
        Score: Mom 5000, Dad 100  # a secret
        > Pecan pie, 100% homemade
        Dad: "Well, I never."
        """,
    )
    write("later/cafe.rummy", "Date: 2001\nPlace: Café Zoë\nRules: rummy-500\nPlayers: Mom, Ruth\nHand\nScore: 20 ?")
    write("a-tape.rummy", "Audio: tape.mp3\n@0:01-0:09 Story: The winter the creek froze\nAbout: skating")
