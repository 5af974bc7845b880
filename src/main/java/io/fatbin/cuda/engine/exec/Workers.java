package io.fatbin.cuda.engine.exec;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.support.Interrupts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs jobs on worker threads, within the job limit, and reports back to the scheduler. */
public final class Workers implements AutoCloseable {
  /** Runs on a worker, and returns what the scheduler's thread is to do next. */
  @FunctionalInterface
  public interface Work {
    Runnable run() throws IOException;
  }

  /** Tells apart pieces of work with equal labels. */
  private static final class Ticket {
    private final Label label;
    private long started = Long.MAX_VALUE;

    Ticket(Label label) {
      this.label = label;
    }
  }

  private static final long POLL_MILLIS = 50;

  private final int limit;
  private final JobSlots slots;
  private final Executor executor;
  private final Trace trace;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<Runnable> completions = new LinkedBlockingQueue<>();
  private final List<Ticket> busy = new ArrayList<>();

  public Workers(int limit, JobSlots slots, Executor executor, Trace trace) {
    this.executor = executor;
    this.limit = limit;
    this.slots = slots;
    this.trace = trace;
  }

  public boolean hasRoom() {
    return busy.size() < capacity();
  }

  /** How many pieces of work may run at a time. */
  public int capacity() {
    return limit + executor.remoteSlots();
  }

  /** What is running, longest first. */
  public List<Label> busy() {
    List<Label> labels = new ArrayList<>();
    for (Ticket ticket : busy) {
      labels.add(ticket.label);
    }
    return labels;
  }

  public Trace.@Nullable Span lastEnded() {
    return trace.last();
  }

  /** Starts work; {@code onError} is told if it cannot read or write a file. */
  public void start(
      Label label, Trace.@Nullable Span cause, Work work, Consumer<IOException> onError) {
    Ticket ticket = new Ticket(label);
    busy.add(ticket);
    threads.execute(() -> {
      Runnable next = inSlot(ticket, work, onError);
      long ended = System.currentTimeMillis();
      completions.add(() -> {
        busy.remove(ticket);
        trace.add(
            new Trace.Span(
                label, Math.min(ticket.started, ended), ended, cause, executor.placeOf(label)));
        next.run();
      });
    });
  }

  private Runnable inSlot(Ticket ticket, Work work, Consumer<IOException> onError) {
    try {
      slots.acquire();
      ticket.started = System.currentTimeMillis();
      try {
        return work.run();
      } finally {

        slots.release();
      }
    } catch (IOException e) {
      return () -> onError.accept(e);
    } catch (UncheckedIOException e) {
      return () -> onError.accept(e.getCause());
    } catch (InterruptedException e) {
      return () -> onError.accept(Interrupts.asIoException(e));
    } catch (RuntimeException | Error e) {
      return () -> {
        throw e;
      };
    }
  }

  /** Waits briefly for some work to end, and acts on it. */
  public void await() throws IOException {
    try {
      Runnable completion = completions.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
      if (completion != null) {
        completion.run();
      }
    } catch (InterruptedException e) {
      throw Interrupts.asIoException(e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
