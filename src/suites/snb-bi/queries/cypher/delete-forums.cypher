UNWIND $forums AS forumId
MATCH (forum:Forum {id: forumId})
OPTIONAL MATCH (forum)-[:containerOf]->(:Message)<-[:replyOf*0..]-(message:Message)
DETACH DELETE message, forum
