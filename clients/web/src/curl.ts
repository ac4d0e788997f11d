/** Commands for a POSIX shell. */

export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The token itself is never written out. */
export function curlCommand(withToken: boolean, ...words: string[]): string {
  return ["curl", ...(withToken ? ['--oauth2-bearer "$DRENCH_TOKEN"'] : []), ...words].join(" ");
}

/** The body is a quoted here-document, in which a shell changes nothing and which may be of any length. */
export function curlPost(withToken: boolean, address: string, body: string): string {
  let ending = "JSON";
  while (body.includes(ending)) ending += "_";
  return `${curlCommand(withToken, "--json @-", shellWord(address))} <<'${ending}'\n${body.trimEnd()}\n${ending}\n`;
}
