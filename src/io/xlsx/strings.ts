// The texts of cells, which stand in a shared list or within the cell.
import { walkXml } from "./xml.js";

/** Joins the runs of one text, from the tags within its element. */
export class RichText {
  private text = "";
  /** Japanese text may carry its pronunciation, which is no part of it. */
  private isPhonetic = false;

  open(name: string): void {
    if (name === "rPh") this.isPhonetic = true;
  }

  close(name: string, text: string): void {
    if (name === "rPh") this.isPhonetic = false;
    else if (name === "t" && !this.isPhonetic) this.text += text;
  }

  /** The text so far. The next one starts empty. */
  take(): string {
    const { text } = this;
    this.text = "";
    return unescapeText(text);
  }
}

/** A workbook writes the characters that XML cannot hold as `_x000D_`. */
export function unescapeText(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
}

/** The shared texts, which cells refer to by index. */
export function readSharedStrings(part: Uint8Array): string[] {
  const strings: string[] = [];
  const richText = new RichText();
  walkXml(part, {
    open: (name) => richText.open(name),
    close(name, text) {
      if (name === "si") strings.push(richText.take());
      else richText.close(name, text);
    },
  });
  return strings;
}
