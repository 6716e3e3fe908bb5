/* The server may refuse every request, so the client may never be served. */
mtype = { request, retry, grant }
chan requests = [1] of { mtype }
chan replies = [0] of { mtype }
bool served

active proctype client() {
  mtype reply
  served = false
  do
  :: requests ! request
     replies ? reply
     served = (reply == grant)
  od
}

active proctype server() {
  do
  :: requests ? request
     if
     :: replies ! retry
     :: replies ! grant
     fi
  :: false ->
     printf("never")
  od
}

ltl is_served { <> served }
