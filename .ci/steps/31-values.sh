#!/usr/bin/env bash
# The fixtures for lists, maps, bools and numbers that Terraform 0.11 can apply must keep their plan.
set -euo pipefail
cd tests/fixtures
cases=(
  {attribute-paths,bool-spellings,conditional-branches,count-references,equality,float-exponents,float-rounding}/*
  {integer-division,json-files,list-and-map,list-brackets,map-brackets,number-spellings}/*
  {lone-commands,plan-timestamps,string-members,unevaluated-code,variable-types,whole-attributes}/*
  bare-bools/{conditions,root}-*
  dynamic-blocks/{in-json,literals-beside-expressions,nested-blocks}
  function-edges/empty-list-in-a-map
  json-literals/null-and-bools
  json-maps/lists-of-objects
  merged-maps/{files,json}-*
  module-paths/given-to-a-program
  remote-state/{as-a-resource,unset-workspace}
  repeated-keys/{first-or-last-wins,last-members-in-json}
)
../oracle/same-plan "${cases[@]}"
