#!/usr/bin/env bash
# The fixtures for lists, maps, bools and numbers that Terraform 0.11 can apply must keep their plan.
set -euo pipefail
cd tests/fixtures
../oracle/same-plan {attribute-paths,bool-spellings,conditional-branches,count-references,dynamic-blocks,equality}/* \
  {float-exponents,float-rounding,integer-division,json-files,json-maps,list-and-map,list-brackets,map-brackets,merged-maps}/* \
  {number-spellings,remote-state,repeated-keys,string-members,variable-types}/* bare-bools/{conditions,root}-*
