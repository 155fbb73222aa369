export { formatSummary } from "../tables/text.js";
