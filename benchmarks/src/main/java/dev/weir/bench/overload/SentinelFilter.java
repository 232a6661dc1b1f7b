package dev.weir.bench.overload;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.system.SystemRule;
import com.alibaba.csp.sentinel.slots.system.SystemRuleManager;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/**
 * Sentinel's system rules. Its manual advises the adaptive (BBR) rule, from a load of 2.5 for each
 * core. Threads that wait for a pool add no load, so that rule alone would sleep through most days.
 * It therefore also gets the manual's other thresholds, with numbers that suit this shop.
 */
@SuppressWarnings("serial")
final class SentinelFilter extends HttpFilter {
  SentinelFilter() {
    SystemRule rule = new SystemRule();
    rule.setHighestSystemLoad(2.5 * Runtime.getRuntime().availableProcessors());
    rule.setHighestCpuUsage(0.9);
    // Half of a customer's patience.
    rule.setAvgRt(1_000);
    // Room for every harmless day but the long polls, and a queue of reports that clears in time.
    rule.setMaxThread(60);
    SystemRuleManager.loadRules(List.of(rule));
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Entry entry;
    try {
      entry = SphU.entry(request.getServletPath(), EntryType.IN);
    } catch (BlockException refused) {
      response.setStatus(429);
      return;
    }
    try {
      chain.doFilter(request, response);
    } finally {
      entry.exit();
    }
  }
}
