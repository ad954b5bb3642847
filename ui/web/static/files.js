// Bytes on their way into the page, and out of it to the user's disk.

/** @param {string} encoded */
export function fromBase64(encoded) {
  return Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
}

/** Hands the browser a file to save. @param {string} name @param {Blob} contents */
export function offerDownload(name, contents) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name }).click();
}
