void resetLeft();
void resetRight();

int main() {
  resetLeft();
  resetRight();
}
