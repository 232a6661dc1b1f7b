# shellcheck shell=bash disable=SC2154
# The story that scripts/demo --overload tells. It uses that script's functions and variables.

script_arrives=6
protection_arrives=11
traffic_seconds=40

write_overload_rules() {
  rules=$scratch/rules.yaml
  cat >"$rules" <<END
app: shop
identity: {trusted-proxies: [127.0.0.1]}
END
}

# Passes on the traffic's lines, one for each second, and acts between them.
narrate() {
  local line second=0
  while IFS= read -r line; do
    echo "$line"
    second=$((second + 1))
    if [ "$second" -eq $((script_arrives - 1)) ]; then
      printf '\nA script starts to ask for more reports than the database can make. No rule covers it.\n\n'
    elif [ "$second" -eq "$protection_arrives" ]; then
      printf '\nOne line is added to the rules, with no restart:\n  overload: {}\n\n'
      echo 'overload: {}' >>"$rules"
      copy_rules
    fi
  done
}

show_overload() {
  write_overload_rules
  copy_rules
  start_app
  show_console "Watch the shop in the console"
  printf '\nCustomers browse the shop. Each gives up after a second.\n\n'
  mkfifo "$scratch/traffic"
  # The quick compiler alone leaves more of the processor to the shop.
  "${java_bin}java" -XX:TieredStopAtLevel=1 scripts/lib/DemoTraffic.java \
    "${urls[0]##*:}" "$script_arrives" "$traffic_seconds" >"$scratch/traffic" &
  local traffic=$!
  narrate <"$scratch/traffic"
  wait "$traffic" || fail "The traffic has failed."
  show_console "The traffic has ended. The console keeps the incident, and names the script"
  echo "Ctrl-C stops the demo."
  while sleep 0.5; do
    require_apps
  done
}
