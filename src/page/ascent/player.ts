import { byId } from "../dom.js";

/** Milliseconds that a whole run takes to play, and that one of its frames stays at least. */
const DURATION = 12_000;
const FRAME_TIME = 33;

/** The play button and the slider. It asks for one frame at a time, and skips those that it has no time for. */
export class Player {
  private readonly slider = byId<HTMLInputElement>("position");
  private readonly toggle = byId<HTMLButtonElement>("play");
  private timer: number | undefined;
  private isDrawing = false;
  private isBehind = false;

  constructor(private readonly draw: (frame: number) => Promise<void>) {
    this.toggle.onclick = () => (this.timer === undefined ? this.play() : this.pause());
    this.slider.oninput = () => {
      this.pause();
      this.redraw();
    };
  }

  /** Goes to the start of a run with this many frames. */
  load(frames: number): void {
    this.slider.max = String(frames - 1);
    this.slider.value = "0";
    this.redraw();
  }

  play(): void {
    this.pause();
    const last = Number(this.slider.max);
    // The frame goes as the square of the time, since most of the movement is in the first updates.
    const done = this.slider.valueAsNumber < last ? Math.sqrt(this.slider.valueAsNumber / last) : 0;
    const start = performance.now() - done * DURATION;
    this.toggle.textContent = "Pause";
    this.timer = window.setInterval(() => {
      const time = Math.min(1, (performance.now() - start) / DURATION);
      this.slider.valueAsNumber = Math.round(last * time * time);
      if (time === 1) this.pause();
      this.redraw();
    }, FRAME_TIME);
  }

  pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.toggle.textContent = "Play";
  }

  /** Draws the frame that the slider is at. */
  async redraw(): Promise<void> {
    this.isBehind = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    while (this.isBehind) {
      this.isBehind = false;
      await this.draw(this.slider.valueAsNumber);
    }
    this.isDrawing = false;
  }
}
