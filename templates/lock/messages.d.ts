// What a page and the worker say to each other. An empty request asks for the secret.

interface LockRequest {
  passphrase?: string;
  secret?: string;
  /** The address that the page means to go on to. */
  place?: string;
  forget?: boolean;
}

interface LockAnswer {
  secret?: string;
  isOurs?: boolean;
  fault?: string;
}

/** The build puts this above the worker. */
declare const VERSION: string;
