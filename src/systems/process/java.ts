import { join } from "node:path";
import { InputError } from "../../errors.js";
import { findProgram } from "./program.js";

/** The java of JAVA_HOME, or else of the PATH. @param user what needs it, for the message if there is none */
export function locateJava(user: string): string {
  const { JAVA_HOME } = process.env;
  const java = findProgram(JAVA_HOME ? join(JAVA_HOME, "bin", "java") : "java", ".");
  if (java) return java;
  throw new InputError(
    `${user}: there is no java ${JAVA_HOME ? `in ${JAVA_HOME} (from JAVA_HOME)` : "on the PATH"}`,
    "install a JDK (apt-get install default-jdk-headless), and put java on the PATH or name its folder in JAVA_HOME",
  );
}
