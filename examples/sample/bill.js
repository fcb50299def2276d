/** Splits a bill in whole cents. The first few people each pay one of the cents left over. */
export function splitBill(cents, people) {
  const share = Math.floor(cents / people);
  const leftOver = cents % people;
  const shares = [];
  for (let person = 0; person < people; person++) {
    shares.push(person <= leftOver ? share + 1 : share);
  }
  return shares;
}
