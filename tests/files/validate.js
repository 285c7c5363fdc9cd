// Prints the Khronos validator's errors and warnings for each GLB named on the command line, as JSON.
const fs = require("fs");
const validator = require("gltf-validator");

Promise.all(
  process.argv.slice(2).map(async (path) => {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)), { maxIssues: 100 });
    return report.issues.messages.filter((issue) => issue.severity <= 1);
  })
).then((reports) => console.log(JSON.stringify(reports.flat())));
