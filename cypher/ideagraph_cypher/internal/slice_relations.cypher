// The problem-solution links of each type with their papers of all years, as parallel lists
MATCH (a)-[link:SOLVED_BY]->(b)
WITH collect(id(a)) AS problem, collect(id(b)) AS solution, collect(coalesce(link.paper_ids, [])) AS papers
RETURN 'solves' AS stance, problem, solution, papers
UNION ALL
MATCH (a)-[link:TREATED_BY]->(b)
WITH collect(id(a)) AS problem, collect(id(b)) AS solution, collect(coalesce(link.paper_ids, [])) AS papers
RETURN 'solves' AS stance, problem, solution, papers
UNION ALL
MATCH (a)-[link:INDUCED_BY]->(b)
WITH collect(id(a)) AS problem, collect(id(b)) AS solution, collect(coalesce(link.paper_ids, [])) AS papers
RETURN 'induced' AS stance, problem, solution, papers
UNION ALL
MATCH (a)-[link:NOT_HELPED_BY]->(b)
WITH collect(id(a)) AS problem, collect(id(b)) AS solution, collect(coalesce(link.paper_ids, [])) AS papers
RETURN 'negated' AS stance, problem, solution, papers
UNION ALL
MATCH (a)-[link:LISTED_WITH]->(b)
WITH collect(id(a)) AS problem, collect(id(b)) AS solution, collect(coalesce(link.paper_ids, [])) AS papers
RETURN 'listed' AS stance, problem, solution, papers
