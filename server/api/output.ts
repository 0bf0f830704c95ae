/** Answers that are files. */
import { ReadableStream as WebStream } from 'node:stream/web';

/** Nothing is opened until the body is read, which for a HEAD request is never. */
export function bodyOf(open: () => AsyncIterable<Uint8Array>): ReadableStream {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* open();
  }
  return WebStream.from(chunks()) as ReadableStream;
}

export function download(name: string, type: string): Record<string, string> {
  const plain = name.replace(/[^\w.-]/g, '_');
  const exact =
    plain === name ? '' : `; filename*=UTF-8''${encodeURIComponent(name.replace(/[^\p{L}\p{N}._-]/gu, '_'))}`;
  return { 'Content-Type': type, 'Content-Disposition': `attachment; filename="${plain}"${exact}` };
}
