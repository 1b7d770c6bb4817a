// What one target's debugger and program have printed. The text is kept in blocks of whole lines, so that the browser
// lays out only the newest blocks and those that are scrolled to.
import { element } from "../dom";
import { say } from "../words";

/** How many characters are kept. Older ones are dropped, as in a terminal. */
const scrollback = 100_000;
/** Text past this length is a flood, in which addresses are not worth a button each. */
const longestLinked = 20_000;
/** How many lines fill a block. The two newest blocks should be taller than the panel. */
const blockLines = 60;

export const addressPattern = /\b(0x[0-9a-fA-F]{8,16})\b/;

export class Transcript {
  readonly root = element("div", "transcript");
  #block = element("div", "block");
  #linesInBlock = 0;
  #length = 0;
  #willScroll = false;

  constructor(onAddress: (address: string) => void) {
    this.root.append(this.#block);
    this.root.role = "log";
    this.root.tabIndex = 0;
    this.root.dataset.label = "output";
    this.root.ariaLabel = say("output");
    this.root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.matches(".address")) onAddress(target.textContent);
    });
  }

  echo(prompt: string, line: string): void {
    this.#add(element("div", "typed", element("span", "prompt", prompt), line));
    this.#linesInBlock++;
  }

  /** The category is the protocol's: the program's stdout or stderr, or the debugger's console or important. */
  print(category: string, text: string): void {
    const parts = text.length > longestLinked ? [text] : text.split(addressPattern);
    this.#add(element("span", category, ...parts.map((part, i) => (i % 2 === 1 ? addressButton(part) : part))));
    this.#linesInBlock += text.split("\n").length - 1;
    if (text.endsWith("\n")) this.#startBlockIfFull();
  }

  #startBlockIfFull(): void {
    if (this.#linesInBlock < blockLines) return;
    this.#block.style.containIntrinsicHeight = `auto ${this.#linesInBlock}lh`;
    this.#block = element("div", "block");
    this.#linesInBlock = 0;
    this.root.append(this.#block);
  }

  #add(entry: HTMLElement): void {
    this.#block.append(entry);
    this.#length += entry.textContent.length;
    while (this.#length > scrollback) {
      const oldestBlock = this.root.firstElementChild;
      const oldest = oldestBlock?.firstElementChild;
      if (!oldest || oldest === entry) break;
      this.#length -= oldest.textContent.length;
      oldest.remove();
      if (!oldestBlock.hasChildNodes()) oldestBlock.remove();
    }
    if (this.#willScroll) return;
    this.#willScroll = true;
    requestAnimationFrame(() => {
      this.#willScroll = false;
      this.root.scrollTop = this.root.scrollHeight;
    });
  }
}

function addressButton(address: string): HTMLElement {
  const made = element("button", "address", address);
  made.title = say("whatIs");
  made.tabIndex = -1; // there are too many to tab through, and "objc whatis" does the same
  return made;
}
