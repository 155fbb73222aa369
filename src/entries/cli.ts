#!/usr/bin/env node
import "./default.js";
import "../cli/main.js";
