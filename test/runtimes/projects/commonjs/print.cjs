// `require` refuses a module if anything that it imports awaits at the top level.
for (const entry of ["fastlogit", "fastlogit/predict", "fastlogit/io", "fastlogit/report", "fastlogit/export"])
  require(entry);

require("./fits.js").report().then(console.log);
