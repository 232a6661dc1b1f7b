package dev.weir.net;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of any number of networks holds an address.
 *
 * <p>It is a hash table of prefixes. A search tries each prefix length that is in use, so it makes
 * at most 33 look-ups for IPv4 and 129 for IPv6, however long the list is.
 */
public final class Networks {
  public static final Networks NONE = of(Collections.emptyList());

  // The networks in order. As objects they would take three times the memory.
  private final long[] highs;
  private final long[] lows;
  private final short[] lengths;

  /** For each network, the number of its group. */
  private final int[] groups;

  /** Each holds a network's index plus one, or 0 where it is free. */
  private final int[] slots;

  private final int[] v4Lengths;
  private final int[] v6Lengths;

  /** The groups are numbered from 1. */
  public Networks(List<List<Network>> grouped) {
    int size = grouped.stream().mapToInt(List::size).sum();
    highs = new long[size];
    lows = new long[size];
    lengths = new short[size];
    groups = new int[size];
    slots = new int[2 * Integer.highestOneBit(size + size / 2 + 1)];
    BitSet v4 = new BitSet();
    BitSet v6 = new BitSet();
    for (int group = 1, index = 0; group <= grouped.size(); group++) {
      for (Network network : grouped.get(group - 1)) {
        put(index++, network, group);
        (network.base.isV4() ? v4 : v6).set(network.bits);
      }
    }
    v4Lengths = v4.stream().toArray();
    v6Lengths = v6.stream().toArray();
  }

  private void put(int index, Network network, int group) {
    highs[index] = network.base.high;
    lows[index] = network.base.low;
    lengths[index] = (short) network.bits;
    groups[index] = group;
    int slot = slotOf(network.base, network.bits);
    if (slots[slot] == 0) {
      slots[slot] = index + 1;
    }
  }

  public static Networks of(List<Network> networks) {
    return new Networks(Collections.singletonList(networks));
  }

  /** In the order given. */
  public List<Network> all() {
    return IntStream.range(0, groups.length)
        .mapToObj(i -> new Network(new IpAddress(highs[i], lows[i]), lengths[i]))
        .collect(Collectors.toList());
  }

  public boolean isEmpty() {
    return groups.length == 0;
  }

  public boolean contains(@Nullable IpAddress address) {
    return firstGroupWith(address) > 0;
  }

  /** The number of the first group with a network that holds the address, or 0 if none has. */
  public int firstGroupWith(@Nullable IpAddress address) {
    if (address == null) {
      return 0;
    }
    int first = 0;
    for (int bits : address.isV4() ? v4Lengths : v6Lengths) {
      int found = slots[slotOf(address, bits)];
      if (found > 0 && (first == 0 || found < first)) {
        first = found;
      }
    }
    return first == 0 ? 0 : groups[first - 1];
  }

  /** The slot of the network with this prefix, or else the free slot where it would go. */
  private int slotOf(IpAddress address, int bits) {
    int slot = address.prefixHash(bits) & (slots.length - 1);
    while (slots[slot] > 0) {
      int index = slots[slot] - 1;
      if (lengths[index] == bits && address.sharesPrefix(highs[index], lows[index], bits)) {
        break;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
