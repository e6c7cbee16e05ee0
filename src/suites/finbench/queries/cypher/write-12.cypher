MATCH (sender:Account {id: $accountId1}), (receiver:Account {id: $accountId2})
CREATE (sender)-[:transfer {
  timestamp: $time, amount: $amount,
  orderNumber: $orderNum, comment: $comment, payType: $payType, goodsType: $goodsType
}]->(receiver)
