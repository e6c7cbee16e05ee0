CREATE (:Medium {
  id: $mediumId, type: $mediumType, isBlocked: $isBlocked, createTime: $time,
  lastLoginTime: $lastLoginTime, riskLevel: $riskLevel
})
