import { changesFor } from "../changes.js";
import { controlsIn } from "../controls.js";
import { byId } from "../dom.js";
import type { Fixer } from "../notice.js";
import type { ModelForm } from "./model-form.js";
import type { ReadingForm } from "./reading-form.js";

/** Applies fixes to the two forms, and then calls `onFixed`. */
export function formFixer(model: ModelForm, reading: ReadingForm, onFixed?: () => void): Fixer {
  const root = byId("analysis");
  return {
    root,
    canApply(fix) {
      const changes = changesFor(fix, controlsIn(root));
      if (!changes?.role || Object.keys(changes.options).length > 0) return changes !== undefined;
      // The outcome has no role, nor has a column that only the further terms name.
      return ![undefined, changes.role.role].includes(model.roleOf(changes.role.column));
    },
    apply(fix) {
      const { options = {}, role } = changesFor(fix, controlsIn(root)) ?? {};
      if (role) model.setRole(role.column, role.role);
      reading.setOptions(Object.entries(options).filter(([option, value]) => !model.setOption(option, value)));
      onFixed?.();
    },
  };
}
