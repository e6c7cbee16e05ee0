MATCH (owner:Person {id: $personId})
CREATE (owner)-[:personOwn {timestamp: $time}]->(:Account {
  id: $accountId, type: $accountType, isBlocked: $accountBlocked, createTime: $time,
  nickname: $nickname, phoneNumber: $phonenum, email: $email,
  freqLoginType: $freqLoginType, lastLoginTime: $lastLoginTime, accountLevel: $accountLevel
})
