-- Posts one tools/call with a new id each time, and counts the answers that lack the server's result.
local sent, threads, tool, arguments = 0, {}, nil, nil
wrong = 0

function setup(thread) table.insert(threads, thread) end

function init(args) tool, arguments = args[1], args[2] end

function request()
  sent = sent + 1
  local body = '{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%s","arguments":%s}}'
  return wrk.format("POST", nil, nil, string.format(body, sent, tool, arguments))
end

function response(status, headers, body)
  if not body:find("echoed", 1, true) then wrong = wrong + 1 end
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('\n{"calls":%d,"perSecond":%f,"p99":%f,"failed":%d}\n', summary.requests,
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000,
    threads[1]:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout))
end
