package io.fatbin.cuda.engine.graph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A job that runs programs one after another, without a shell, in the module's folder.
 *
 * @param texts small files that are written first, such as response files
 * @param scratch files that are deleted afterwards
 * @param dependencies reads further inputs from the programs' standard output
 * @param fastPath a faster way to the same outputs
 * @param postProcessor rewrites the first output, a text, once the programs have ended
 */
public record Command(
    Label label,
    List<Call> calls,
    List<Path> inputs,
    List<Path> outputs,
    Map<Path, String> texts,
    List<Path> scratch,
    @Nullable DependencyParser dependencies,
    @Nullable FastPath fastPath,
    @Nullable PostProcessor postProcessor)
    implements Task {
  /**
   * A change to a text, whatever its encoding.
   *
   * @param name what it does, with all that its result depends on besides the text
   */
  public record PostProcessor(String name, UnaryOperator<String> change) {
    public void apply(Path file) throws IOException {
      Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
    }
  }

  /** A post-processor for a file that one program has written, before the next reads it. */
  public record Edit(Path file, PostProcessor postProcessor) {}

  /**
   * One run of a program.
   *
   * @param arguments one that equals an output is redirected to a temporary name while the program
   *     runs, so that an output is whole or absent
   */
  public record Call(Tool tool, List<String> arguments, @Nullable Edit before) {
    public Call(Tool tool, List<String> arguments) {
      this(tool, arguments, null);
    }

    /** The program and its arguments. */
    public List<String> line() {
      return Lists.concat(List.of(tool.executable().toString()), arguments);
    }

    /** The line as one would type it into a shell. */
    public String quoted() {
      StringJoiner text = new StringJoiner(" ");
      for (String word : line()) {
        text.add(word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
      }
      return text.toString();
    }
  }

  public Command(
      Label label, Tool tool, List<String> arguments, List<Path> inputs, List<Path> outputs) {
    this(label, List.of(new Call(tool, arguments)), inputs, outputs);
  }

  private Command(Label label, List<Call> calls, List<Path> inputs, List<Path> outputs) {
    this(label, calls, inputs, outputs, Map.of(), List.of(), null, null, null);
  }

  public Command withText(Path file, String text) {
    Map<Path, String> all = new TreeMap<>(texts);
    all.put(file, text);
    return new Command(
        label, calls, inputs, outputs, all, scratch, dependencies, fastPath, postProcessor);
  }

  public Command withLabel(Label next) {
    return new Command(
        next, calls, inputs, outputs, texts, scratch, dependencies, fastPath, postProcessor);
  }

  public Command withScratch(List<Path> more) {
    List<Path> all = Lists.concat(scratch, more);
    return new Command(
        label, calls, inputs, outputs, texts, all, dependencies, fastPath, postProcessor);
  }

  public Command withDependencies(DependencyParser next) {
    return new Command(
        label, calls, inputs, outputs, texts, scratch, next, fastPath, postProcessor);
  }

  public Command withFastPath(@Nullable FastPath next) {
    return new Command(
        label, calls, inputs, outputs, texts, scratch, dependencies, next, postProcessor);
  }

  public Command withPostProcessor(String name, UnaryOperator<String> change) {
    PostProcessor next = new PostProcessor(name, change);
    return new Command(label, calls, inputs, outputs, texts, scratch, dependencies, fastPath, next);
  }

  /** This command, and then one whose outputs are kept too. */
  public Command and(Command next) {
    return withCalls(Lists.concat(calls, next.calls), Lists.concat(outputs, next.outputs));
  }

  /** This command, and then a program that turns its outputs into others. */
  public Command then(Tool tool, List<String> arguments, List<Path> results) {
    return then(new Call(tool, arguments), results);
  }

  /** As {@link #then}, with this command's first output post-processed in between. */
  public Command then(
      PostProcessor between, Tool tool, List<String> arguments, List<Path> results) {
    return then(new Call(tool, arguments, new Edit(outputs.getFirst(), between)), results);
  }

  private Command then(Call next, List<Path> results) {
    return withScratch(outputs).withCalls(Lists.concat(calls, List.of(next)), results);
  }

  /** This command from its second program on, with that one's input given as a text. */
  public Command fromText(Path file, String text) {
    List<Call> rest = new ArrayList<>(calls.subList(1, calls.size()));
    rest.set(0, new Call(rest.getFirst().tool(), rest.getFirst().arguments()));
    return withCalls(rest, outputs).withText(file, text);
  }

  /** This command without its programs, for when the text of its one output is known. */
  public Command withResult(String text) {
    Map<Path, String> result = Map.of(AtomicFiles.partial(outputs.getFirst()), text);
    return new Command(
        label,
        List.of(),
        inputs,
        outputs,
        result,
        List.of(),
        dependencies,
        fastPath,
        postProcessor);
  }

  /** This command with more arguments for its first program. */
  public Command plus(List<String> more) {
    List<Call> all = new ArrayList<>(calls);
    all.set(0, new Call(calls.getFirst().tool(), Lists.concat(calls.getFirst().arguments(), more)));
    return withCalls(all, outputs);
  }

  /** This command, with a check of what its first program writes, before anything changes that. */
  public Command checking(Consumer<String> check) {
    if (calls.size() == 1) {
      PostProcessor both = after(check, postProcessor);
      return withPostProcessor(both.name(), both.change());
    }
    Call next = calls.get(1);
    PostProcessor both = after(check, next.before() == null ? null : next.before().postProcessor());
    List<Call> all = new ArrayList<>(calls);
    all.set(1, new Call(next.tool(), next.arguments(), new Edit(scratch.getFirst(), both)));
    return withCalls(all, outputs);
  }

  private static PostProcessor after(Consumer<String> check, @Nullable PostProcessor next) {
    return new PostProcessor(
        next == null ? "" : next.name(),
        text -> {
          check.accept(text);
          return next == null ? text : next.change().apply(text);
        });
  }

  /** This command's first program alone, which writes to the first output in place of its own. */
  public Command firstProgramOnly() {
    List<String> arguments = new ArrayList<>(calls.getFirst().arguments());
    Collections.replaceAll(arguments, scratch.getFirst().toString(), outputs.getFirst().toString());
    return withCalls(List.of(new Call(calls.getFirst().tool(), arguments)), outputs);
  }

  public Command withOutputs(List<Path> kept) {
    return withCalls(calls, kept);
  }

  /** This command without some arguments, in whichever program has them. */
  public Command minus(List<String> arguments) {
    List<Call> all = new ArrayList<>();
    for (Call call : calls) {
      List<String> left =
          call.arguments().stream().filter(each -> !arguments.contains(each)).toList();
      all.add(new Call(call.tool(), left, call.before()));
    }
    return withCalls(all, outputs);
  }

  private Command withCalls(List<Call> all, List<Path> results) {
    return new Command(
        label, all, inputs, results, texts, scratch, dependencies, fastPath, postProcessor);
  }

  @Override
  public String commandDigest(UnaryOperator<String> spelling) {
    Digest digest = new Digest();
    for (Call call : calls) {
      Tool tool = call.tool();
      Map<String, String> variables = new TreeMap<>(tool.environment());
      String environment = variables.isEmpty() ? "" : variables.toString();
      digest.add(spelling.apply(tool.executable() + tool.identity() + environment));
      digest.add(call.arguments().size() + spelling.apply(String.join("\0", call.arguments())));
      digest.add(call.before() == null ? "" : call.before().postProcessor().name());
    }
    return digest
        .add(spelling.apply(String.join("\0", texts.values())))
        .add(fastPath == null ? "" : fastPath.keyPart())
        .add(postProcessor == null ? "" : postProcessor.name())
        .addAll(outputs)
        .finish();
  }
}
