__declspec(dllexport) int decode(void) {
    return 640 * 480;
}
