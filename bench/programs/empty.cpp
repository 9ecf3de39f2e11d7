// The least that starting a program can cost.
int main() {}
