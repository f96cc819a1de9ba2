"""Random archives with secrets in random marks, copies and failures. No secret is published, and all the rest is."""

import re
from itertools import count
from random import Random

import pytest

from tests.privacy.conftest import PUBLIC, SECRET, fill_the_disk, when_heard
from tests.tones import published_bytes

SLOTS = range(0, 30, 5)
# Each withholds a slot of tape, and says its secret there.
TIMED = [
    '@{span} Private\n@{start} Dad: "{secret}"',
    '@{span} Private: {secret}\nMom: "{secret}"\n> {secret}',
    '@{span} Dad: "{secret}" (private)',
    '@{span} Dad (private): "{secret}"',
    '@{span} Dad: "[Confidential] {secret}"',
    '@{span} Dad: "{secret}"  # not for the website',
    '@{span} Story: {secret} (private)\nTold by: {Secret}\n@{start} Dad: "{secret}"',
    '@{span} Story: {secret}\nAbout: family only\n@{start} Dad: "{secret}"',
    '@{span} > keep this private\n@{start} Dad: "{secret}"',
    '@{start} Dad: "{secret}"\n# @{span} Private',
]
# Each is silenced by a second record.
ELSEWHERE = ["@{span} Private", "Publish: no\n@{span} Story: {secret}", "@{span} > {secret} (private)"]
PUBLIC_WITH_A_SECRET = [
    '@{span} Dad: "{public}"  # {secret}',
    '@{span} Dad: "{public} [[{secret}]]"',
    '@{span} [[{Secret}]]: "{public}, says {Secret}"',
    '@{span} Dad: "I was a private, {public}"\n> {secret} (private)',
    "@{span} Story: Private {Public}'s boots\nAbout: [[{secret}]]",
]
COPIES = ["eve - Copy.rummy", "eve (conflicted copy).rummy", "eve.rummy.txt", "eve 2.rummy"]


def unmarked(text):
    """The record as it was before anyone thought of privacy."""
    marks = r"(?m) *#.*| \(private\)|\[\[|\]\]|\[Confidential\] |^About: f.*|^@\S+ (Private|> keep).*"
    return re.sub(marks, "", text)


def random_archive(random):
    """The files, the slots of tape that are private, and the public words."""
    numbers = count()
    lines, files, private, public = ["Title: Eve", "Audio: a.wav"], {}, [], []
    for start in SLOTS:
        word = "".join(random.choices("bcdfghjklmnp", k=6))
        secret, shown = f"zqx{word}", f"pub{word}"
        values = {"span": f"0:{start + 1:02}-0:{start + 4:02}", "start": f"0:{start + 1:02}.5"}
        values |= {"secret": secret, "Secret": secret.title(), "public": shown, "Public": shown.title()}
        kind = random.choice([TIMED, ELSEWHERE, PUBLIC_WITH_A_SECRET, PUBLIC_WITH_A_SECRET])
        text = random.choice(kind).format(**values)
        if kind is ELSEWHERE:
            files[f"more/other{next(numbers)}.rummy"] = f"Title: Other\nAudio: a.wav\n{text}\n"
            text = '@{start} Mom: "{secret}"'.format(**values)
        lines.append(text)
        public.append(shown) if kind is PUBLIC_WITH_A_SECRET else private.append(start)
    files["eve.rummy"] = "\n".join(lines) + "\n"
    return files, private, public


def secrets_in(site):
    return set(re.findall(rb"zqx[a-z]{6}", published_bytes(site).lower()))


@pytest.mark.parametrize("seed", range(24))
def test_no_secret_is_published_and_public_words_are(seed, home, write, rummy, cassette, monkeypatch):
    random, site = Random(seed), home / "site"
    files, private, public = random_archive(random)
    write("eve.rummy", before := unmarked(files["eve.rummy"]))
    assert rummy("build").exit_code == 0 and secrets_in(site)
    for name, text in files.items():
        write(name, text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16"])))
    if random.random() < 0.4:
        write(random.choice(COPIES), before)
    if trouble := random.choice(["", "disk", "template"]):
        with monkeypatch.context() as patch:
            template = write("templates/home.html", "{% broken")
            if trouble == "disk":
                fill_the_disk(patch)
            assert rummy("build").exit_code == 1
        assert not secrets_in(site)
        template.unlink()
    result = rummy("build")
    assert result.exit_code == 0, result.stderr
    assert not secrets_in(site)
    assert [word for word in public if word.encode() not in published_bytes(site).lower()] == []
    sound, *stories = sorted(site.glob("sound/*"), key=lambda path: -path.stat().st_size)
    assert len(stories) == files["eve.rummy"].count("boots")
    heard = {int(time) for pitch in (PUBLIC, SECRET) for time in when_heard(sound, pitch) if 0.2 < time % 1 < 0.8}
    assert heard == set(range(30)) - {start + second for start in private for second in (1, 2, 3)}
