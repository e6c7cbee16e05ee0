MATCH (owner:Company {id: $companyId})
CREATE (owner)-[:companyOwn {timestamp: $time}]->(:Account {
  id: $accountId, type: $accountType, isBlocked: $accountBlocked, createTime: $time,
  nickname: $nickname, phoneNumber: $phonenum, email: $email,
  freqLoginType: $freqLoginType, lastLoginTime: $lastLoginTime, accountLevel: $accountLevel
})
