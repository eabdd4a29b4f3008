package testenv

import (
	"fmt"
	"os/exec"
	"testing"
)

// validate prints each error and warning of the files that it is given, and then how many it read.
const validate = `
const validator = require("gltf-validator"), fs = require("fs");
(async () => {
  const paths = process.argv.slice(1);
  for (const path of paths) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
    for (const m of report.issues.messages.filter((m) => m.severity < 2)) console.log(path, m.code, m.pointer, m.message);
  }
  console.log(paths.length, "read");
})();`

// ValidateGLTF fails the test if Khronos's validator has an error or a warning for any of the files.
func ValidateGLTF(tb testing.TB, paths ...string) {
	tb.Helper()
	out, err := exec.CommandContext(tb.Context(), "node", append([]string{"-e", validate}, paths...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("this needs Node.js and npm's gltf-validator, which `make test-integration` installs: %v\n%s", err, out)
	}
	if len(paths) == 0 || string(out) != fmt.Sprintln(len(paths), "read") {
		tb.Errorf("the validator says:\n%s", out)
	}
}
