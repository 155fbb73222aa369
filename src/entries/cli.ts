import "./default.js";
import "../cli/main.js";
