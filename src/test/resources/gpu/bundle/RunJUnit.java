import org.junit.internal.TextListener;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Runs a class of JUnit tests, and exits as a native test would: with 77 if one was skipped. */
public final class RunJUnit {
  private RunJUnit() {}

  public static void main(String[] arguments) throws ClassNotFoundException {
    JUnitCore junit = new JUnitCore();
    junit.addListener(new TextListener(System.out));
    Result result = junit.run(Class.forName(arguments[0]));
    System.exit(!result.wasSuccessful() ? 1 : result.getAssumptionFailureCount() > 0 ? 77 : 0);
  }
}
