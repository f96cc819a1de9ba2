/** What archive/pages/score_pad.py puts in the page. */
interface PadContents {
  ruleSets: ScoringTable[];
  names: string[];
  /** The seats of the archive's latest game, whose rules come first. */
  lastSeats: string[];
  renamed: [old: string, now: string][];
  limits: NotationLimits;
  site: string;
}

/** A form's fields by name. A box that is not ticked has none. */
type FormValues = Record<string, string>;

interface WindowEventMap {
  beforeinstallprompt: Event & { prompt(): Promise<unknown> };
}
