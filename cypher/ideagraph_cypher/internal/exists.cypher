// Whether a run and an author exist
RETURN EXISTS { (:Run {id: $run}) } AS run, EXISTS { (:Author {id: $author}) } AS author
