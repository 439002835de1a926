import { GlobalWorkerOptions, getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import worker from "pdfjs-dist/legacy/build/pdf.worker.min.mjs";
import dingbats from "pdfjs-dist/standard_fonts/FoxitDingbats.pfb";
import symbol from "pdfjs-dist/standard_fonts/FoxitSymbol.pfb";
import jbig2 from "pdfjs-dist/wasm/jbig2.wasm";
import openjpeg from "pdfjs-dist/wasm/openjpeg.wasm";

// The two fonts that no system font stands in for, and the decoders that scans need.
const DATA = { "FoxitDingbats.pfb": dingbats, "FoxitSymbol.pfb": symbol, "jbig2.wasm": jbig2, "openjpeg.wasm": openjpeg };

const bundled = (path) => new URL(path, import.meta.url).href;

async function bytesAt(url) {
  const reply = await fetch(url);
  // A lapsed login redirects to a page.
  if (!reply.ok || reply.redirected) throw new Error(`${url}: ${reply.status}`);
  return new Uint8Array(await reply.arrayBuffer());
}

/** A PDF's own scripts need PDF.js's sandbox, and its links and forms an annotation layer. Neither is loaded. */
export async function openPdf(url, onMissing) {
  class BundledData {
    async fetch({ kind, filename }) {
      if (Object.hasOwn(DATA, filename)) return bytesAt(bundled(DATA[filename]));
      if (kind === "cMapUrl") onMissing();
      throw new Error(`${filename} is not bundled`);
    }
  }
  GlobalWorkerOptions.workerSrc = bundled(worker);
  return getDocument({ data: await bytesAt(url), BinaryDataFactory: BundledData, enableXfa: false, verbosity: 0 }).promise;
}
