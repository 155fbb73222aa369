"use client";
import { useEffect, useState } from "react";
import { report } from "../fits.js";

export default function Page() {
  const [text, setText] = useState("");
  useEffect(() => void report().then(setText), []);
  return <pre id="report">{text}</pre>;
}
