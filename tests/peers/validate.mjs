// Prints, for each GLB, the errors that Khronos's validator finds, as JSON.
// Usage: node validate.mjs FILE...
import fs from 'node:fs';
import validator from 'gltf-validator';

const errors = {};
for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
  errors[file] = issues.messages.filter((message) => message.severity === 0).slice(0, 5);
}
console.log(JSON.stringify(errors));
