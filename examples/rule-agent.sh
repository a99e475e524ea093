#!/bin/sh
# A stand-in for an agent: keyword rules, and no model. It reads a ticket on stdin, and prints its
# category with a confidence that is fixed for each rule.

ticket=
while IFS= read -r line || [ -n "$line" ]; do ticket="$ticket $line"; done

case $ticket in
  *[Cc]harge* | *[Rr]efund* | *[Ii]nvoice*) result=billing confidence=0.9 ;;
  *[Ll]og\ in* | *[Ll]ogin* | *[Ll]ocked*) result=account confidence=0.85 ;;
  *[Cc]rash* | *[Ee]rror*) result=bug confidence=0.8 ;;
  *) result=other confidence=0.3 ;;
esac

printf '{"result": "%s", "confidence": %s}\n' "$result" "$confidence"
