package dev.weir.net;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of any number of networks holds an address.
 *
 * <p>It is a hash table of prefixes. A search tries each prefix length that is in use, so it makes
 * at most 33 look-ups for IPv4 and 129 for IPv6, however long the list is.
 */
public final class Networks {
  public static final Networks NONE = of(Collections.emptyList());

  private final List<Network> all = new ArrayList<>();

  /** For each network, the number of its group. */
  private final int[] groups;

  /** Each holds a place in {@link #all} plus one, or 0 where it is free. */
  private final int[] slots;

  private final int[] v4Lengths;
  private final int[] v6Lengths;

  /** The groups are numbered from 1. */
  public Networks(List<List<Network>> grouped) {
    grouped.forEach(all::addAll);
    groups = new int[all.size()];
    slots = new int[4 * Integer.highestOneBit(all.size() + 1)];
    for (int group = 1, index = 0; group <= grouped.size(); group++) {
      for (Network network : grouped.get(group - 1)) {
        groups[index++] = group;
        int slot = slotOf(network.base, network.bits);
        if (slots[slot] == 0) {
          slots[slot] = index;
        }
      }
    }
    v4Lengths = lengths(true);
    v6Lengths = lengths(false);
  }

  public static Networks of(List<Network> networks) {
    return new Networks(Collections.singletonList(networks));
  }

  /** In the order given. */
  public List<Network> all() {
    return Collections.unmodifiableList(all);
  }

  public boolean isEmpty() {
    return all.isEmpty();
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
      Network network = all.get(slots[slot] - 1);
      if (network.bits == bits && network.base.sharesPrefix(address, bits)) {
        break;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private int[] lengths(boolean v4) {
    BitSet lengths = new BitSet();
    for (Network network : all) {
      if (network.base.isV4() == v4) {
        lengths.set(network.bits);
      }
    }
    return lengths.stream().toArray();
  }
}
