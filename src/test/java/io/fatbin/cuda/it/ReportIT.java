package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;

import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.Test;

/** The HTML page, in a real browser. */
public class ReportIT extends Scenario {
  @Test
  public void pageShowsAndSortsWhatPtxasFound() throws IOException {
    app.source(
            "<b>&.cu",
            """
            template <int N> __global__ void tiled(float *p) { __shared__ float t[N]; t[threadIdx.x] = *p; __syncthreads(); *p = t[(int) p[1]]; }
            template __global__ void tiled<250>(float *);
            template __global__ void tiled<2500>(float *);
            __global__ void __launch_bounds__(1024, 2) crowded(float *p) {
              float v[60];
            #pragma unroll
              for (int i = 0; i < 60; i++) v[i] = p[i + threadIdx.x];
              __syncthreads();
            #pragma unroll
              for (int i = 0; i < 60; i++) p[59 - i + threadIdx.x] = v[i] * v[(i + 7) % 60];
            }
            int main() {}
            """)
        .maven(true, "cuda:report", "gpuArchs=80,90");
    String page = app.read("report.html");
    assertLacks(page, "<b>", "src=", "href=");
    assertContains(
        page,
        "<td>&lt;b&gt;&amp;.cu</td><td>app</td><td>sm_90</td><td>cubin</td><td class=\"n\">"
            + Files.size(app.output("work/app/device/<b>&.cu.sm_90.cubin")));

    app.write(
        "clicked.html",
        page.replace(
            "</body>",
            """
            <script>
            const headings = document.querySelectorAll("#kernels th button"), rows = document.querySelector("#kernels tbody").rows;
            const top_ = column => { headings[column].click(); return rows[0].cells[0].textContent + "=" + rows[0].cells[column].textContent; };
            const path = [...document.querySelectorAll("#path td:first-child")].map(cell => cell.textContent.split(" ")[0]);
            const shown = () => { filter.oninput(); return [...rows].filter(row => !row.hidden).length; };
            document.title = [rows.length, top_(3), top_(3), top_(7), top_(5).replace(/[1-9]\\d*/, "some"), top_(11), path.at(-1),
              (filter.value = "TILED .cu", shown()), (filter.value = "", spilling.checked = true, shown()),
              document.querySelector("#slowest td").textContent.length,
                document.querySelector("#timeline .critical").offsetWidth > 0].join("|").replace(/[<>]/g, "'");
            </script></body>\
            """));
    String dom =
        app.tool(
            Tools.chromium(),
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--user-data-dir=" + root.resolve("browser"),
            "--dump-dom",
            app.directory().resolve("clicked.html").toUri());
    assertContains(
        dom,
        "<title>3|void"
            + " tiled'2500'(float*)=10000|crowded(float*)=0|crowded(float*)=32|crowded(float*)=some|",
        "=100%|link|2|1|7|true</title>");
  }
}
