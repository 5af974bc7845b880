package io.fatbin.cuda.driver;

import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.support.EnumNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Prints actions in the notation of clang's {@code -ccc-print-phases}. */
final class PhasePrinter {
  private final String hostTriple;
  private final Map<Action, Integer> numbers = new HashMap<>();
  private final List<String> lines = new ArrayList<>();

  private PhasePrinter(String hostTriple) {
    this.hostTriple = hostTriple;
  }

  static List<String> print(List<Action> roots, String hostTriple) {
    PhasePrinter printer = new PhasePrinter(hostTriple);
    roots.forEach(printer::number);
    return printer.lines;
  }

  /** Prints an action after its inputs, once. */
  private int number(Action action) {
    Integer known = numbers.get(action);
    if (known != null) {
      return known;
    }
    boolean offload = action.kind() == Action.Kind.OFFLOAD;
    StringJoiner inputs = new StringJoiner(", ", offload ? "" : "{", offload ? "" : "}");
    for (Action input : action.inputs()) {
      String id = String.valueOf(number(input));
      inputs.add(offload ? "\"" + side(input) + " (" + triple(input) + ")\" {" + id + "}" : id);
    }
    boolean isInput = action.kind() == Action.Kind.INPUT;
    String from = isInput ? "\"" + action.source().path() + "\"" : inputs.toString();
    String where =
        offload || action.offload() == Offload.NONE
            ? ""
            : ", (" + side(action) + action.arch().map(arch -> ", " + arch).orElse("") + ")";
    numbers.put(action, lines.size());
    String kind = EnumNames.of(action.kind());
    lines.add(lines.size() + ": " + kind + ", " + from + ", " + action.type() + where);
    return lines.size() - 1;
  }

  private static String side(Action action) {
    return (action.device() ? "device-" : "host-") + EnumNames.of(action.offload());
  }

  private String triple(Action action) {
    return action.device()
        ? action.offload().triple() + action.arch().map(arch -> ":" + arch).orElse("")
        : hostTriple;
  }
}
