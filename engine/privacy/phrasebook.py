"""The ways in which people ask for something to be kept private, as a vocabulary and a small grammar.

Every pattern sees one clause in small letters, with no accents or apostrophes, one space between words, and `@` for a
time on the tape.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


def _any(words: str) -> str:
    """Return a pattern for any of these, which are written with spaces between them and `_` for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


def _up_to(words: int) -> str:
    return rf"(?:\S+ ){{0,{words}}}?"


PRIVATE = _any(
    r"p(?:ri?|ir|i|r[eiy]+)v+[aeiu]{0,2}t+[ae]? prviate priavte priv privee? privad[oa] privato prywatne vertraulich "
    r"conf[ie]?d?[ei]n\w?[tc]\w{0,2}l+e? off_(?:the_)?record no[nt]?_?publi(?:c|sh) embargo(?:ed)? "
    r"in_(?:strict_)?confidence "
    r"(?:for_)?(?:the_)?(?:famil+y|famly|relatives)s?(?:_(?:eyes|ears|use|members|viewing))?_only "
    r"(?:only|just|strictly)_(?:for_)?(?:the_|our_|close_)?famil+y (?:only|just)_for_(?:us|me|ourselves|relatives) "
    r"(?:for_)?(?:my|our)_(?:own_)?\w+_only for_(?:us|me)_only (?:no_?(?:body|one)s?)_(?:elses_)?business(?:_but_\w+)? "
    r"(?:only_|just_)?for_(?:(?:the|my|our)_)?(?:us|family|children|kids)_(?:and_)?no_?(?:body|one|further)(?:_else)? "
    r"(?:for_)?(?:\w+_){1,2}(?:eyes|ears)_only (?:internal|archive|home)(?:_use)?_only"
)
# These are far more often ordinary, so they count only where nothing else can be meant.
SECRET = _any(
    r"(?:top_)?secret perso?n[ae]l just_us sens[ia]tive restricted hidden unpublished withheld redacted censored "
    r"classified unlisted hush_hush (?:just_)?(?:between|among)_(?:us|ourselves|you_and_me) (?:to|for)_ourselves "
    r"off_?line privately"
)
WHOLE = _any(r"tapes? cassette recording side game record file page sheet evening night session")
PART = _any(
    rf"{WHOLE} parts? bits? section stretch passage segment piece portion stor(?:y|ies) talk conversation chat call "
    r"discussion stuff material matters? business info information details? content notes? remarks? comments? lines? "
    r"ones? minutes? seconds? copy version use photos? pictures? transcript audio sound hand column names? scores? "
    r"words? thing speech topics? viewing"
)
POINTER = _any("this these that those the_(?:following|above|rest|next|last|whole|entire|previous|first|end)")
_THIS = rf"(?:(?:all (?:of )?)?{POINTER}(?: {_up_to(2)}{PART})?|it(?: all)?|all|everything|what follows|@)"
_FILLER = _any(
    rf"{PART} {POINTER} a an the it its all everything is are be to should must keep kept stay stays make mark marked "
    r"please pls plz very too strictly really rather quite highly also and or from here on onwards? until till til "
    r"after up end ends start starts begins? of for now only maybe probably possibly perhaps below above family our my "
    r"as i think sorry ok nb todo warning important status @ \d+"
)
_WEB = (
    r"(?:(?:the|that|this|your|our|my|any|a) )?(?:family |public |web |online |published )?"
    r"(?:web ?s?[a-z]{2,4}|web ?pages?|site|web|internet|net|computer(?: pages?)?|blog|facebook|youtube|page|archive"
    r"|(?:public|web|online|published) (?:copy|version|pages?))\b(?! (?:of the|where))"
)
_ONLINE = rf"(?:(?:on|onto|to|in|into) {_WEB}|online|on line)"
_OTHERS = _any(
    r"public(?:ation)? publishing posting sharing upload(?:ing)? broadcast(?:ing)? distribution circulation release "
    r"outsiders strangers others other_(?:people|ears|eyes) anyone(?:_else)? everyone everybody readers viewing "
    r"consumption world online on_line print(?:ing)? repeating show (?:grand)?(?:kids|children)"
)
AUDIENCE = rf"(?:{_WEB}|(?:the )?(?:general |wider |public )?{_OTHERS}\b)"
NOT = _any(
    "not dont dnt donot doesnt never no mustnt shouldnt cant cannot wont isnt arent wouldnt nothing nobody no_one"
)
PUBLISH = _any(r"pub+l?i?s+h(?:ed|ing)? upload(?:ed|ing)? broadcast(?:ing)? ma[kd]e_(?:\w+_)?public go_public")
_SHOW = _any(
    r"sha(?:re|red|ring|ir) post(?:ed|ing)? shown? includ(?:e|ed) used? repeat(?:ed)? distribut(?:e|ed) "
    r"circulat(?:e|ed) releas(?:e|ed) print(?:ed|ing)? quoted? copy display(?:ed)? seen? hear(?:d|ing)? transcribed? "
    r"pass(?:ed)?_on put_(?:up|out) go(?:es|ing)?_(?:up|out|in|live|any_further|further) appear read"
)
_REMOVE = _any(
    r"hide omit redact withhold censor suppress exclude mute bleep remove delete erase scrub scratch wipe lose"
)
_MOVE = _any("keep kepp kept leave left stays? take taken cut edit edited miss strike blank block hold held")
_WANTS = _any("wants? wanted asked asks requested requests prefers? rather wish(?:es|ed)? promised? insists? said says")
_PLEASE = rf"^(?:{_any('please pls and but so just now also then do we_should must should better best to')} )*"
_AFTERWARDS = _any(
    r"please pls thanks and so but until till before when because as though ever yet again too either anywhere "
    r"would_you will_you at_all for_now from_here here outside publicly if unless while "
    r"(?:with|to|by)_(?:any|every|other|stranger|out)\w*"
)
END = rf"(?=$| {_AFTERWARDS}\b| @)"

PAST = _any(
    r"was were wasnt werent had did didnt went came got took made became told thought knew saw gave found used would "
    r"(?!marked|asked|wanted|requested|intended|published|posted|shared|uploaded|removed|deleted|omitted|edited|need|"
    r"included|repeated|distributed|circulated|released|printed|quoted|restricted|unpublished|embargoed)\w{3,}ed"
)
# Before `private`, these make it a rank, a manner or a description.
DESCRIBING = _any(
    r"an? the in as buck rank go goes going from to than or and (?:he|she|hes|shes|im|i|they|theyre)(?:_\w+){0,2} "
    r"(?:mom|mum|dad|gran\w*|nan|pop|road|lane|drive|lake|beach|land|school|club|room|pond|woods?|park)s?"
    r"_(?:is|are)(?:_\w+)?"
)
# After `private`, these make it an ordinary adjective.
DESCRIBED = _any(
    r"schools? education property land roads? lanes? drive(?:way)? eyes? detectives? investigat\w+ rooms? wards? club "
    r"lessons? tutors? tuition jokes? beach lakes? islands? gardens? dining part(?:y|ies) first class cars? planes? "
    r"practice nurs\w+ secretar\w+ man woman person people li(?:fe|ves) sector compan\w+ hire house home boat rail\w* "
    r"collections? pilots? soldiers? hedges? enterprise health\w* pension library chapel pool yacht jets? in to of at"
)


class Holds(Enum):
    """Where a phrase is a wish."""

    EVEN_SPOKEN = auto()  # it is about the recording, or about publishing it
    WRITTEN = auto()
    UNLESS_PAST = auto()  # in writing, but not in a clause that tells of the past


class Phrase(NamedTuple):
    holds: Holds
    example: str
    pattern: str


_SPOKEN, _WRITTEN, _PRESENT = Holds
_EITHER = f"(?:{PRIVATE}|{SECRET})"
_TAKE = f"(?:{_REMOVE}|{_MOVE}|skip|silence|wiped|blanked)"
# In writing, a refusal in the same clause as one of these is about publishing, however the two are joined.
_GOING_PUBLIC = (
    rf"(?:\b(?:on|onto|to|for|from|off|do|does|doing|of) {_WEB}|\b(?:online|on line|google|outsiders|strangers|readers"
    r"|listeners|visitors|the public(?! \w)|whole world|uploading|publishing|for display"
    r"|permission|consent|go(?:es|ing)? (?:public|live)|(?:be|being) (?:published|posted"
    r"|uploaded|shared|made public)|(?:it|this|that) go(?:es)? up|type (?:it|this) up)\b)"
)
_ABOUT_THIS = r"(?=.*\b(?:this|these|that|it|what|here|above|below|next|last|following|part|bit|rather|prefer)\b)"
TAG = (
    rf"^(?:(?:{_FILLER} )*(?<!\ba )(?<!\bthe ){PRIVATE}|(?:(?:very|too|strictly|also|and|maybe) )*{SECRET})"
    rf"(?: (?:{_FILLER}|{_EITHER}))*$"
)

# Each group is under a word that its phrases all have, so that most clauses are held against none.
PHRASES = {
    rf"\b{_EITHER}\b": (
        Phrase(_SPOKEN, "off the record", r"^(?:now |and |but |strictly )*off the record(?: now| mind)?$"),
        Phrase(_SPOKEN, "its off the record", rf"\b(?:is|thats|its|stays) (?:all |strictly )?off the record{END}"),
        Phrase(_SPOKEN, "thats for family only", rf"\b(?:is|thats|its) (?=.*\bfamily){PRIVATE}{END}"),
        Phrase(
            _SPOKEN,
            "this next bit is private",
            rf"\b(?:this (?:{_up_to(2)}{PART} )?|what (?:i|im|ive) {_up_to(4)})(?:is|stays|(?:must|has to) stay) "
            rf"(?:\w+ly |all |very )?{PRIVATE}{END}",
        ),
        Phrase(
            _SPOKEN,
            "keep this between us",
            rf"\bkeep (?:all )?(?:this|these)(?: {_up_to(2)}{PART})? (?:\w+ly )?{_EITHER}{END}",
        ),
        Phrase(
            _SPOKEN,
            "id rather that stayed between us",
            rf"\b(?:(?:this|that) stay(?:s|ed) {_EITHER}|this is (?:just )?between us){END}",
        ),
        Phrase(_SPOKEN, "strictly between us", r"^(?:now )?(?:strictly|just) between (?:us|ourselves|you and me)$"),
        Phrase(_WRITTEN, "strictly private from here", TAG),
        Phrase(_WRITTEN, "unpublished until joe agrees", rf"^{_EITHER} (?:until|till|til|while|unless)\b"),
        Phrase(
            _WRITTEN,
            "mom wanted it kept secret",
            rf"\b{_WANTS} {_up_to(6)}(?:kept|keep(?: \S+)?|stay\w*|remain|left|be|this|it|that) {_EITHER}{END}",
        ),
        Phrase(
            _WRITTEN,
            "keep what ray did private",
            rf"{_PLEASE}(?:keep|make|mark|treat) {_up_to(8)}(?:as )?(?:{PRIVATE}|off ?line){END}",
        ),
        Phrase(
            _PRESENT, "to be left unpublished", rf"\b(?:keep|kept|stays?|remains?|be|left) (?:{_THIS} )?{_EITHER}{END}"
        ),
        Phrase(
            _WRITTEN,
            "far too personal",
            r"\btoo (?:personal|private|sensitive)\b|\btold (?:to )?(?:me|us) in confidence",
        ),
        Phrase(
            _PRESENT,
            "the rest is sensitive",
            rf"\b{_THIS} (?:is|are) (?:a |\w+ly |very |all )?{_EITHER}(?: {PART})?{END}",
        ),
        Phrase(
            _PRESENT, "private family matters", rf"\b(?:privat|private|confidential|sensitive) (?:family )?{PART}\b"
        ),
    ),
    rf"\b(?:{NOT}|didnt)\b": (
        Phrase(
            _SPOKEN,
            "dont you publish this",
            rf"\b{NOT} (?:you |ever |to |be |want |like )*(?:{PUBLISH}(?: {_THIS})?{END}|{_THIS} (?:to be )?{PUBLISH})",
        ),
        Phrase(
            _SPOKEN,
            "dont share this with anyone",
            rf"\b{NOT} (?:you |ever |to |dare )*(?:share|post) (?:any of )?th(?:is|ese|at)(?: {PART})?{END}",
        ),
        Phrase(_SPOKEN, "dont put that on the internet", rf"\b{NOT} {_up_to(3)}{_THIS} {_up_to(3)}{_ONLINE}"),
        Phrase(
            _SPOKEN,
            "this isnt for the website",
            rf"\b(?:this|thats?|its) {_up_to(3)}{NOT} {_up_to(2)}(?:{_ONLINE}|for (?:{_WEB}|(?:the )?public))",
        ),
        Phrase(
            _SPOKEN, "dont ever tell anybody this", rf"\b{NOT} (?:you |ever )*tell (?:any\w+|a soul) (?:about )?this$"
        ),
        Phrase(_SPOKEN, "nobody outside the family", rf"\b{NOT} {_up_to(1)}outside (?:of )?the family\b"),
        Phrase(
            _SPOKEN,
            "this doesnt leave the room",
            rf"\bthis (?:does |must )?{NOT} leave (?:this|the) (?:room|house|family|table)",
        ),
        Phrase(
            _SPOKEN,
            "i dont want people hearing this",
            rf"\b{NOT} want (?:any\w+|people|folks?|strangers) (?:else )?(?:to hear|hearing) (?:this|that|it){END}",
        ),
        Phrase(
            _SPOKEN,
            "dont use what i just said",
            r"\bdont (?:you )?(?:(?:use|include|keep|put in|write down|type up) what i(?:ve)? (?:just )?(?:said|told)"
            r"|(?:put|leave) th(?:is|at) (?:bit |part )?in$|let th(?:is|at) go (?:up|out)\b)",
        ),
        Phrase(
            _PRESENT,
            "make sure the cousins cant see this part",
            rf"\b{NOT} {_up_to(3)}(?<!could )(?:{_SHOW}|know|find(?:ing)?) "
            rf"(?:about |any of )?(?:(?:this|these)(?: {PART})?{END}|th(?:at|e) (?:part|bit)\b"
            r"|what \w+ (?:said|says|wrote))",
        ),
        Phrase(
            _PRESENT, "not while doreen is alive", r"^not (?:while|until|till) .*\b(?:alive|living|dead|gone|passed)$"
        ),
        Phrase(_PRESENT, "bev says no to this going public", rf"^{_ABOUT_THIS}.*{_GOING_PUBLIC}"),
        Phrase(_PRESENT, "shouldnt be on the public copy", rf"^(?:\w+ )?{NOT} .*{_GOING_PUBLIC}"),
        Phrase(
            _WRITTEN,
            "id rather outsiders didnt see this",
            rf"\b(?:rather|prefer) {_up_to(3)}(?:{NOT}|didnt) {_up_to(1)}(?:{_SHOW}|{PUBLISH})\b",
        ),
        Phrase(
            _WRITTEN,
            "she didnt want it known",
            rf"\b(?:{NOT}|didnt) (?:want|like|wish) {_up_to(4)}(?:{PUBLISH}|{_SHOW}|public|known|{_ONLINE}){END}",
        ),
        Phrase(
            _WRITTEN,
            "ray asked us not to share this",
            rf"\b{_WANTS} {_up_to(3)}{NOT} {_up_to(3)}(?:{PUBLISH}|{_ONLINE}|{_SHOW} {_THIS}{END})",
        ),
        Phrase(_PRESENT, "not for outsiders", rf"\b{NOT} (?:meant |intended |suitable |ok |fit )?(?:for|4) {AUDIENCE}"),
        Phrase(
            _PRESENT,
            "no internet please",
            rf"^(?:(?:{_FILLER}|do|no) )*{NOT} (?:(?:to )?go |put {_up_to(4)})?(?:{_ONLINE}|{_WEB})(?: please)?$",
        ),
        Phrase(_PRESENT, "do not publish the letter", rf"{_PLEASE}{NOT} (?:ever )?{PUBLISH}\b"),
        Phrase(
            _PRESENT,
            "should not be shown to anyone",
            rf"(?:(?:^|\b(?:please|do|should|must|is|are) ){NOT}|\b(?:dont|mustnt|shouldnt|never|not to)) "
            rf"(?:ever |to |be )*(?:(?:{_SHOW}|{PUBLISH})(?: {_THIS})?|put {_THIS} (?:up|out|in)){END}",
        ),
        Phrase(
            _PRESENT,
            "dont let people hear",
            rf"\b{NOT} (?:let {_up_to(4)}{_SHOW}{END}|{_up_to(4)}(?:is )?(?:ever )?to (?:see|hear|read)(?: {_THIS})?$)",
        ),
    ),
    rf"\b(?:{_TAKE}|removed|deleted|omitted|withheld|turn|switch|hidden|drop)\b": (
        Phrase(
            _SPOKEN,
            "keep that off the tape",
            rf"\b{_TAKE} {_THIS} (?:off(?: of)?|out of|from) (?:{_WEB}|the (?:tape|recording|record)\b)",
        ),
        Phrase(
            _SPOKEN,
            "leave that bit out",
            rf"\b(?:{_REMOVE}|edit) th(?:is|at) (?:last |next )?(?:bit|part)\b"
            rf"|\b{_MOVE} th(?:is|at) (?:bit|part) out\b",
        ),
        Phrase(
            _SPOKEN,
            "leave out what i said about doreen",
            r"\b(?:(?:leave|take|cut|edit) out|wipe|erase|scrub|skip) what i(?:ve)? (?:just )?(?:said|wrote|told)"
            r"|\b(?:cut|take|leave) th(?:is|at) out (?:before|when) (?:any|you|it)|^(?:leave|edit) th(?:is|at) out$",
        ),
        Phrase(
            _SPOKEN,
            "what i say stays in this room",
            r"\b(?:this|say|said) stays in th(?:is|e) (?:room|house|kitchen|family)",
        ),
        Phrase(
            _WRITTEN,
            "mum asked me to take out the bit about the baby",
            rf"(?<!dont )\b(?:{_REMOVE}|skip|drop|(?:take|leave|cut|edit) out) "
            r"(?:this|that|the) (?:part|bit|story|section)\b(?! of)",
        ),
        Phrase(_SPOKEN, "turn the tape off", r"^(?:turn|switch) (?=.*off)(?:off )?th\w+ (?:tape|(?:tape )?recorder)\b"),
        Phrase(_WRITTEN, "hold back until june", r"^hold (?:this |it )?back (?:until|till|for now)\b"),
        Phrase(_PRESENT, "skip this one when you do the web pages", rf"\b(?:{_TAKE}|hidden) .*{_GOING_PUBLIC}"),
        Phrase(
            _WRITTEN,
            "bob asked for this to be removed",
            rf"\b{_WANTS} {_up_to(5)}(?:(?:left|taken|cut|edited|kept) (?:out|off)|removed|withheld|omitted|deleted)"
            rf"(?:{END}| (?:of )?{_WEB})",
        ),
        Phrase(
            _WRITTEN,
            "please take out the next part about ray",
            rf"{_PLEASE}(?:{_REMOVE}|(?:edit|cut|leave|take) out) {_THIS}(?:{END}| about\b)",
        ),
        Phrase(
            _PRESENT,
            "leave out",
            rf"^(?:{_FILLER} )*(?:{_REMOVE}|(?:leave|keep|cut|edit|take) out|(?:leave|keep) off"
            rf"|be (?:removed|deleted|omitted|(?:cut|left) out))(?: {_FILLER})*$",
        ),
        Phrase(
            _PRESENT,
            "we should leave this story out",
            rf"\b(?:(?!cut it){_MOVE} {_THIS} (?:out|off|back|down)|{_REMOVE} {POINTER}(?: {_up_to(2)}{PART})?){END}",
        ),
        Phrase(
            _PRESENT,
            "cut this bit",
            rf"{_PLEASE}(?:(?:cut|silence|blank) {POINTER}(?: {_up_to(2)}{PART})?$|edit out|redact|withhold|bleep)",
        ),
        Phrase(
            _PRESENT, "keep his name off the site", rf"\b{_TAKE} {_up_to(8)}(?:off|off of|out of|from|for) {AUDIENCE}"
        ),
        Phrase(
            _PRESENT,
            "remove before publishing",
            rf"\b{_TAKE} {_up_to(4)}(?:before|when|if) {_up_to(2)}(?:{PUBLISH}|{_SHOW}|goes (?:up|online))",
        ),
        Phrase(
            _PRESENT,
            "keep it in the family",
            rf"\b(?:keep(?: {_THIS})?|stays?) "
            r"(?:(?:with)?in (?:the family|these (?:four )?walls)|quiet|to yourself|under (?:your hat|wraps))",
        ),
    ),
}
