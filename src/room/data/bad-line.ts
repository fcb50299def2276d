/** What is wrong with one line of an import. `fault` follows the words "Line 3". */
export class BadLine extends Error {
  constructor(line: number, fault: string) {
    super(`Line ${line} ${fault}.`);
  }
}
