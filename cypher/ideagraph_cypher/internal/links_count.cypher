// How many relationships of one type leave the nodes with a label
MATCH (:$($label))-[r:$($type)]->()
RETURN count(r) AS count
